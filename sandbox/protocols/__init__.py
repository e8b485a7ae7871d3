"""How calls, answers and refusals are written and read."""

from sandbox.core.conversation import Conversation
from sandbox.core.protocol import Protocol
from sandbox.protocols.native import NATIVE
from sandbox.protocols.tags import TAGS

PROTOCOLS: dict[str, Protocol] = {each.name: each for each in (TAGS, NATIVE)}


def protocol_for(conversation: Conversation, usual: Protocol) -> Protocol:
    """A conversation that was read from the tag protocol is written in it again."""
    if not conversation.tagged:
        return usual
    return TAGS if usual.refusal_rule else TAGS.without_refusal_rule
