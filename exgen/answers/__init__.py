"""Kinds of answer: how each is read and judged."""
