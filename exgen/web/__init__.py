"""The practice and review pages."""
