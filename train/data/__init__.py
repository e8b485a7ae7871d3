"""What training reads beside its world: files to mix in, and ordinary chat."""
