"""PAFT: the shifts with the training lexicon, and a teacher who shows what to do under them."""
