"""The batched decoder, and a model as an agent."""
