"""Statements of independence in a graph, with their paths, and how students misjudge them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from exgen.errors import ExgenError
from exgen.maths.dags import Dag
from exgen.maths.paths import Junction, Path, paths_between
from exgen.model.text import PathText

# More paths than this are too much work by hand.
MAX_PATHS = 8

Nodes = tuple[str, ...]


@dataclass(frozen=True)
class Statement:
    xs: Nodes
    ys: Nodes
    paths: Sequence[Path]
    given: frozenset[str] = frozenset()

    def observing(self, nodes: Iterable[str]) -> "Statement":
        given = frozenset(nodes)
        return Statement(self.xs, self.ys, [path.observing(given) for path in self.paths], given)

    @property
    def ends(self) -> frozenset[str]:
        return frozenset(self.xs + self.ys)

    @property
    def distance(self) -> int:
        """The arcs on the shortest path, or 0 where there is none."""
        return len(self.paths[0].forward) if self.paths else 0

    @property
    def separated(self) -> bool:
        return all(path.blocked for path in self.paths)

    @property
    def highlights(self) -> tuple[PathText, ...]:
        return tuple(PathText(path.nodes, path.blocked) for path in self.paths)

    @property
    def misjudged(self) -> dict[str, bool]:
        """The verdict that each known mistake leads to."""

        def verdict(blocks: Callable[[Junction], bool]) -> bool:
            return all(any(map(blocks, path.junctions)) for path in self.paths)

        return {
            "descendant-overlooked": verdict(lambda j: j.observed != (j.connection == "collider")),
            "collider-as-chain": verdict(lambda j: j.observed),
            "evidence-ignored": verdict(lambda j: j.connection == "collider"),
            "one-path": not self.paths or any(path.blocked for path in self.paths),
        }


def statements_in(dag: Dag) -> Callable[[Nodes, Nodes], Statement | None]:
    """Gives the statement on two sides with nothing observed, unless it has too many paths."""

    @cache
    def statement(xs: Nodes, ys: Nodes) -> Statement | None:
        paths = paths_between(dag, xs, ys, MAX_PATHS)
        return None if paths is None else Statement(xs, ys, paths)

    return statement


def pinned_statement(dag: Dag, xs: Nodes, ys: Nodes) -> Statement:
    if statement := statements_in(dag)(xs, ys):
        return statement
    raise ExgenError(
        f"over {MAX_PATHS} paths join {', '.join(xs)} and {', '.join(ys)}, too many to work by "
        "hand; ask about other nodes"
    )
