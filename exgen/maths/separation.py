"""d-separation: does a graph guarantee that X and Y are independent, given Z?

A path is blocked at a chain or a fork whose middle node is observed, and at a collider that is
unobserved and has no observed descendant. X and Y are d-separated when every path is blocked.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

import networkx as nx

from exgen.errors import ExgenError
from exgen.maths.dags import Dag, require_dag

MAX_PATHS = 10_000

Connection = Literal["chain", "fork", "collider"]


@dataclass(frozen=True)
class Junction:
    """An inner node of a path, with what decides whether it blocks."""

    node: str
    connection: Connection
    observed: bool
    observed_descendants: tuple[str, ...]

    @property
    def blocks(self) -> bool:
        if self.connection == "collider":
            return not (self.observed or self.observed_descendants)
        return self.observed


@dataclass(frozen=True)
class Path:
    nodes: tuple[str, ...]
    junctions: tuple[Junction, ...]

    @property
    def blocked(self) -> bool:
        return any(junction.blocks for junction in self.junctions)


@dataclass(frozen=True)
class Separation:
    """The verdict and its reasons. Paths can be very many, so they are listed only on request."""

    dag: Dag
    xs: frozenset[str]
    ys: frozenset[str]
    given: frozenset[str]

    @cached_property
    def separated(self) -> bool:
        return bool(nx.is_d_separator(self.dag, set(self.xs), set(self.ys), set(self.given)))

    def __bool__(self) -> bool:
        return self.separated

    @cached_property
    def paths(self) -> tuple[Path, ...]:
        """Every path between the two sides, shortest first."""
        skeleton: nx.Graph[str] = nx.Graph(self.dag.edges)
        skeleton.add_nodes_from(self.dag)
        walks = (w for x in self.xs for w in nx.all_simple_paths(skeleton, x, set(self.ys)))
        found = list(islice(walks, MAX_PATHS + 1))
        if len(found) > MAX_PATHS:
            raise ExgenError(f"there are over {MAX_PATHS} paths, too many to list")
        found.sort(key=lambda nodes: (len(nodes), [str(node) for node in nodes]))
        return tuple(self._path(nodes) for nodes in found)

    def _path(self, nodes: list[str]) -> Path:
        junctions = []
        for before, node, after in zip(nodes, nodes[1:], nodes[2:], strict=False):
            kind = connection(self.dag, before, node, after)
            below = nx.descendants(self.dag, node) & self.given if kind == "collider" else ()
            junctions.append(Junction(node, kind, node in self.given, tuple(sorted(below))))
        return Path(tuple(nodes), tuple(junctions))


def connection(dag: Dag, before: str, node: str, after: str) -> Connection:
    """How two arcs meet at a node: head-to-tail, tail-to-tail or head-to-head."""
    by_heads: tuple[Connection, ...] = ("fork", "chain", "collider")
    return by_heads[dag.has_edge(before, node) + dag.has_edge(after, node)]


def d_separation(dag: Dag, x: str, y: str, given: Iterable[str] = ()) -> Separation:
    """Whether two nodes are d-separated.

    >>> d_separation(nx.DiGraph([("A", "C"), ("B", "C")]), "A", "B", given={"C"}).separated
    False
    """
    return d_separation_of_sets(dag, [x], [y], given)


def d_separation_of_sets(
    dag: Dag, xs: Iterable[str], ys: Iterable[str], given: Iterable[str] = ()
) -> Separation:
    """Whether every node of one set is d-separated from every node of another."""
    if any(isinstance(nodes, str) for nodes in (xs, ys, given)):
        raise ExgenError("give a set of nodes, such as {'C'}, not a string")
    left, right, observed = frozenset(xs), frozenset(ys), frozenset(given)
    require_dag(dag, sorted(left | right | observed, key=str))
    if shared := (left & right) | (observed & (left | right)):
        raise ExgenError(f"'{min(shared)}' can be on one side or be given, but only one of these")
    return Separation(dag, left, right, observed)
