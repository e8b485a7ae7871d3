"""An agent program's own tools and tasks as a world, known from one of its runs."""
