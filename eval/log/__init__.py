"""An evaluation as it is stored: its scores, and its episodes."""
