"""Wording, formulas, tables and figures as HTML."""
