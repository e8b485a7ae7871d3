"""From episodes to metrics, comparisons and gates."""
