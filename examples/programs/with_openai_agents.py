"""An agent on `openai-agents`, which streams all its conversations at once."""

import asyncio

import agents
import shop

agents.set_tracing_disabled(True)  # traces go to OpenAI, whatever the base URL is
AGENT = agents.Agent(
    name="Shop",
    model=shop.MODEL,
    instructions=shop.INSTRUCTIONS,
    tools=[agents.function_tool(shop.get_order), agents.function_tool(shop.find_parcel)],
)


async def answer(question: str) -> str:
    run = agents.Runner.run_streamed(AGENT, question)
    async for _ in run.stream_events():
        pass
    return run.final_output


async def main() -> None:
    print(*await asyncio.gather(*map(answer, shop.QUESTIONS)), sep="\n")


if __name__ == "__main__":
    asyncio.run(main())
