"""How a run is laid out on a machine, and whether it fits."""
