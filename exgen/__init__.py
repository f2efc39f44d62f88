"""A different, equally hard paper on Bayesian reasoning for every student, graded exactly."""

from importlib import import_module
from typing import Any

# Imported on first use, so that `exgen --help` starts at once and grading needs no Pango.
_HOMES = {
    "ExgenError": "errors",
    "build": "workflows.build",
    "init": "workflows.starter",
    "check": "workflows.check",
    "reprint": "workflows.reprint",
    "erratum": "workflows.erratum",
    "grade": "workflows.grade",
    "explain": "workflows.feedback",
    "read_results": "workflows.results",
    "entry_sheet": "workflows.entry_sheet",
    "gradebook": "workflows.gradebook",
    "handout": "workflows.gradebook",
    "export_quiz": "workflows.export",
    "read_network": "readers.networks",
    "fit_network": "readers.data",
    "d_separation": "maths.separation",
    "d_separation_of_sets": "maths.separation",
    "markov_blanket": "maths.blanket",
    "markov_equivalent": "maths.equivalence",
    "equivalence_class": "maths.equivalence",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'exgen' has no attribute '{name}'")
    return getattr(import_module(f"exgen.{_HOMES[name]}"), name)
