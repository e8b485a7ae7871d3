"""Users' recorded conversations as a world."""
