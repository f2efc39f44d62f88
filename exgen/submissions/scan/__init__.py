"""Scanned answer sheets. Only `read_scans` works without the `scan` extra, to say that it lacks."""

from exgen.submissions.scan.files import read_scans

__all__ = ["read_scans"]
