"""PAFT: the operators that perturb training data, and the wordings that they draw on."""
