"""A network's tables from counted cases.

By maximum likelihood an entry is a share of the cases in its row. A Dirichlet prior adds the same
pseudo-count to every cell, and the entry is then the posterior mean.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import networkx as nx

from exgen.errors import ExgenError
from exgen.maths.dags import Dag, require_dag
from exgen.maths.elimination import Domains, Event, count_events, events
from exgen.maths.network import Network, Table, event_text, require_states

MAX_ENTRIES = 200_000


@dataclass(frozen=True)
class Cases:
    states: Domains
    # How many cases have each combination of states, in the order of `states`.
    counts: Mapping[tuple[str, ...], int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    def over(self, variables: Iterable[str]) -> "Cases":
        """The same cases, told apart by only those variables."""
        states = {variable: self.states[variable] for variable in variables}
        positions = [list(self.states).index(variable) for variable in states]
        counts: Counter[tuple[str, ...]] = Counter()
        for case, count in self.counts.items():
            counts[tuple(case[position] for position in positions)] += count
        return Cases(states, counts)

    def count(self, event: Event) -> int:
        return self.over(event).counts.get(tuple(event.values()), 0)

    def rows(self, node: str, parents: Sequence[str]) -> dict[tuple[str, ...], list[int]]:
        """The counts of the node's states, for each combination of its parents' states."""
        counts = self.over([*parents, node]).counts
        keys = (tuple(event.values()) for event in events(self.states, parents))
        return {key: [counts.get((*key, state), 0) for state in self.states[node]] for key in keys}


def fit(dag: Dag, cases: Cases, prior: Fraction = Fraction(0)) -> Network:
    require_dag(dag)
    require_states(cases.states, {}, dag)
    if prior < 0:
        raise ExgenError("the prior is a pseudo-count, and cannot be below zero")
    if sum(count_events(cases.states, (n, *dag.pred[n])) for n in dag) > MAX_ENTRIES:
        raise ExgenError(
            f"the tables would have over {MAX_ENTRIES:,} entries; use fewer parents or states"
        )
    tables = {n: _table(cases, n, tuple(dag.pred[n]), prior) for n in nx.topological_sort(dag)}
    return Network({node: cases.states[node] for node in tables}, tables)


def _table(cases: Cases, node: str, parents: tuple[str, ...], prior: Fraction) -> Table:
    rows = {}
    for key, counts in cases.rows(node, parents).items():
        if not (whole := sum(counts) + prior * len(counts)):
            raise ExgenError(
                f"no case has {event_text(dict(zip(parents, key, strict=True)))}, so that row of "
                f"the table of '{node}' has no maximum-likelihood estimate; give a prior, such as 1"
            )
        rows[key] = tuple((count + prior) / whole for count in counts)
    return Table(parents, rows)
