"""What training reads beside its world: logs and worlds to mix in, and ordinary chat."""
