"""An unmodified agent program, whose requests to its model go through a proxy of ours."""
