"""From an exam file and a roster to papers."""
