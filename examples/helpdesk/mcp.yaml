format: 1
mcp:
  command: python server.py  # or url: http://127.0.0.1:8000/mcp
checks: mcp_checks.py
handover: [transfer_to_human]  # the server's own hints say which tools only read
reset: reset
system_prompt_file: prompt.txt
tasks: tasks.jsonl
