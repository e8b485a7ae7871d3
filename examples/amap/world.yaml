format: 1
tools: amap.py
reads: [search_map_coordinates, calculate_distance_by_coords]
system_prompt: You answer questions about places by calling tools. Give distances in metres.
tasks: tasks.jsonl
