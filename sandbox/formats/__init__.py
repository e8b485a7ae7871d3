"""Forms in which conversations are written down, to and from ours."""
