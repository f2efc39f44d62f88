"""The build folder on disk."""
