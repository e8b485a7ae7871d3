"""The recipe for the embedded model: its tokenizer, its corpus and its pretraining."""
