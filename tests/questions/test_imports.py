import subprocess
import sys

import pytest

SLOW = {"networkx", "python_calamine", "sympy"}


@pytest.mark.parametrize(
    ("module", "needed"),
    [
        ("answers.kinds", set()),
        ("questions.types.bayes_table", set()),
        ("questions.types.d_separation", {"networkx"}),
        ("questions.types.cpt_learning", {"networkx"}),
    ],
)
def test_slow_libraries_load_only_when_they_are_used(module, needed):
    code = f"import sys, exgen.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert SLOW & set(loaded) == needed
