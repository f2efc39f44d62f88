"""From answers to marks: follow-through, decisions, statistics."""
