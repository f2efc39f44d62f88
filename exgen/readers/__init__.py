"""Users' files as values: text, TOML, tables, networks."""
