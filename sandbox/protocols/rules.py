"""The rules in a system prompt that say how an agent ends its task."""

from sandbox.protocols.markup import tagged

PAPER_ANSWER_RULE = (
    "When you know the answer, give the value alone, prices and distances to one decimal: "
)
OWN_ANSWER_RULE = "When you are done, or have something to tell the user, write: "
REFUSAL_RULE = "\nIf the task cannot be done, do not guess, but say why: "


def ending_rules(refusal_rule: bool, is_papers_prompt: bool) -> str:
    if is_papers_prompt:
        rules = PAPER_ANSWER_RULE + tagged("answer", "VALUE")
    else:
        rules = OWN_ANSWER_RULE + tagged("answer", "TEXT")
    if refusal_rule:
        rules += REFUSAL_RULE + tagged("refuse", "REASON")
    return rules
