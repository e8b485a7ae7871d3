"""What to tell the owner of an agent that a shift breaks, where several shifts agree."""

READ_THE_LIST = "Have it choose tools by the descriptions that it is given, not by names it knows."
READ_THE_SCHEMA = "Have it build each call from the schema that it is given, not from an example."
FIND_ANOTHER = "Tell it to look for another tool that does the same job before it gives up."
FOLLOW_THE_ERROR = "Give it each error's full text, and tell it to do what the error says."
SAY_SO = "Tell it to say what failed, and never to answer without a tool's result."
PLAN_ANEW = "Have it plan from the tools that are listed, not from a fixed order of calls."
ADD_QUESTIONS = "Add such questions to its prompt's examples, or to its training data."
