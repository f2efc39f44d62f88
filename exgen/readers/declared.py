"""A network as a file declares it, and the checks that make it a Network in any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import networkx as nx

from exgen.errors import ExgenError
from exgen.maths.dags import make_dag, require_dag
from exgen.maths.decimals import plain
from exgen.maths.elimination import Domains, count_events, events
from exgen.maths.fitting import MAX_ENTRIES
from exgen.maths.network import Network, Table, event_text, require_states
from exgen.readers.settings import located

MAX_VARIABLES = 2000
# How far a row may miss 1. Three times 0.333 is rounding, but 0.002 beside 0.999 is a slip.
SLACK_OF_TWO = Fraction(1, 100_000)
SLACK_OF_MORE = Fraction(1, 1000)


@dataclass(frozen=True)
class DeclaredRow:
    place: str
    # The parents' states; None for a row that stands for all that are not listed.
    key: tuple[str, ...] | None
    values: Sequence[Fraction]


@dataclass(frozen=True)
class DeclaredTable:
    place: str
    parents: tuple[str, ...]
    rows: Sequence[DeclaredRow]


def checked_network(states: Domains, declared: Mapping[str, DeclaredTable]) -> Network:
    if not 0 < len(states) <= MAX_VARIABLES:
        raise ExgenError(f"a network has 1 to {MAX_VARIABLES:,} variables, not {len(states):,}")
    for node in (node for node in states if node not in declared):
        raise ExgenError(f"'{node}' has no table of probabilities")
    entries = 0
    for node, table in declared.items():
        with located(table.place):
            require_states(states, {}, table.parents)
            if len(set(table.parents)) < len(table.parents):
                raise ExgenError("a parent is listed twice")
            entries += count_events(states, (node, *table.parents))
            if entries > MAX_ENTRIES:
                raise ExgenError(f"the tables have over the limit of {MAX_ENTRIES:,} entries")
    dag = make_dag(states, ((parent, node) for node in states for parent in declared[node].parents))
    require_dag(dag)
    order = list(nx.topological_sort(dag))
    tables = {node: _table(states, node, declared[node]) for node in order}
    return Network({node: states[node] for node in order}, tables)


def _table(states: Domains, node: str, table: DeclaredTable) -> Table:
    given = {}
    for row in table.rows:
        with located(row.place):
            if row.key is not None:
                _require_key(states, table.parents, row.key)
            if row.key in given:
                raise ExgenError("this row is given twice")
            given[row.key] = _distribution(row.values, states[node])
    rows = {}
    for event in events(states, table.parents):
        key = tuple(event.values())
        if not (values := given.get(key) or given.get(None)):
            missing = f"row for {event_text(event)}" if event else "row"
            raise ExgenError(f"{table.place}: the {missing} is missing")
        rows[key] = values
    return Table(table.parents, rows)


def _require_key(states: Domains, parents: tuple[str, ...], key: tuple[str, ...]) -> None:
    if len(key) != len(parents):
        raise ExgenError(f"a row names one state for each parent ({', '.join(parents) or 'none'})")
    require_states(states, dict(zip(parents, key, strict=True)))


def _distribution(values: Sequence[Fraction], states: tuple[str, ...]) -> tuple[Fraction, ...]:
    if len(values) != len(states):
        raise ExgenError(
            f"give {len(states)} probabilities, for {', '.join(states)}; there are {len(values)}"
        )
    if not all(0 <= value <= 1 for value in values):
        raise ExgenError("a probability must be from 0 to 1")
    whole = sum(values, Fraction(0))
    if abs(whole - 1) > (SLACK_OF_MORE if len(values) > 2 else SLACK_OF_TWO):
        raise ExgenError(f"the probabilities add up to {plain(whole, 6)}, and must add up to 1")
    return tuple(value / whole for value in values)
