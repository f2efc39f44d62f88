"""Exact, pure mathematics, one idea a module. Each returns its reasoning too."""
