"""The built-in question types. A module here is a type; nothing registers it."""
