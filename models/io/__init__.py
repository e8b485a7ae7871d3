"""Finding, reading and writing models, and their chat templates."""
