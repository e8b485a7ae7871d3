"""The shifts that fit any world, and their held-out wordings."""
