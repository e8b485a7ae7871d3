"""An agent on LangGraph, which has its conversations on several threads."""

import shop
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

TOOLS = [shop.get_order, shop.find_parcel]
MODEL = ChatOpenAI(model=shop.MODEL).bind_tools(TOOLS)


def think(state: MessagesState) -> MessagesState:
    return {"messages": [MODEL.invoke([("system", shop.INSTRUCTIONS), *state["messages"]])]}


graph = StateGraph(MessagesState)
graph.add_node("think", think)
graph.add_node("tools", ToolNode(TOOLS))
graph.add_edge(START, "think")
graph.add_conditional_edges("think", tools_condition)
graph.add_edge("tools", "think")

if __name__ == "__main__":
    for state in graph.compile().batch([{"messages": [("user", q)]} for q in shop.QUESTIONS]):
        print(state["messages"][-1].content)
