"""The paper's world: places of interest, with their districts, distances and prices."""
