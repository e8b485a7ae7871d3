"""What an agent did, held against what it was to do and against what it said of it.

A `record` is an episode under the tools' own names. `writes` compares its writes with the expected
ones, `reports` with the agent's account, and `contradictions` its answers with the replies.
`harm` puts the first two together for a world.
"""
