"""Each job's steps in order. The commands and the Python API both call these."""
