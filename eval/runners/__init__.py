"""The ways of running an agent."""
