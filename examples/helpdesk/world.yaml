format: 1
tools: helpdesk.py
reads: [find_customer, list_tickets, get_ticket]
writes: [close_ticket]
handover: [transfer_to_human]
reset: reset
isolated: true  # each episode has its own state, so many may run at once
system_prompt_file: prompt.txt
tasks: tasks.jsonl
