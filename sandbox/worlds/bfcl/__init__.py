"""The Berkeley Function Calling Leaderboard as a world, read from the user's own copy of it."""
