"""Users' recorded conversations: reading them, and testing an agent on them."""
