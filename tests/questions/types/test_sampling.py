from fractions import Fraction
from math import prod

import pytest

from exgen.errors import ExgenError
from tests.questions.network_support import (
    DIFFICULTIES,
    asked_and_evidence,
    entry,
    holds,
    keys,
    posterior,
    questions,
)


def recompute(givens):
    asked, evidence = asked_and_evidence(givens)
    kept = [one for one in givens["plain"] if holds(evidence, one)]
    weighted = givens["weighted"]
    assert all(holds(evidence, one) for one in weighted)
    weights = [prod(entry(givens, node, one) for node in evidence) for one in weighted]
    for_query = sum(w for w, one in zip(weights, weighted, strict=True) if holds(asked, one))
    return {
        "kept": len(kept),
        "rejection": Fraction(sum(holds(asked, one) for one in kept), len(kept)),
        "weight": weights[0],
        "weighting": for_query / sum(weights),
        "exact": posterior(givens),
    }


@pytest.mark.parametrize(
    "options",
    [
        *(f'difficulty = "{difficulty}"' for difficulty in DIFFICULTIES),
        'reasoning = "predictive"',
        'graph = "A -> B -> C"\nquery = "C | A"\nsamples = 30',
        'network = "networks/sprinkler.toml"\nquery = "R | S, W"',
    ],
)
def test_keys_agree_with_counting(tmp_path, options):
    for question in questions(tmp_path, "sampling", options, 8):
        assert keys(question) == recompute(question.givens)


def test_evidence_too_rare_to_sample_is_refused(tmp_path):
    with pytest.raises(ExgenError, match="too rare to turn up in 18 samples"):
        questions(tmp_path, "sampling", 'network = "networks/burglary.toml"\nquery = "B | J, M"')
