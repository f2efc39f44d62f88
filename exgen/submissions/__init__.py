"""Each way that answers arrive, read into a Submission and matched to its paper."""
