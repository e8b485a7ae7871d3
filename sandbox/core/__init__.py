"""Tools, scenarios, episodes, and the interfaces that the rest fills in. It knows no world."""
