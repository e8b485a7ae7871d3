format: 1
tools: tools.py
reads: [get_order]  # tools that change something go under `writes`, and need a `reset`
system_prompt: You help the customers of a shop.
tasks: tasks.jsonl
