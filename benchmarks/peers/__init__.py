"""The peers. They run in an environment of their own, and import nothing else of ours."""
