"""Finding data, a graph and some moves for which the best step of hill climbing is a given one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import permutations, product

from exgen.errors import ExgenError
from exgen.maths.dags import Dag, dag_text, make_dag, parse_graph
from exgen.maths.equivalence import markov_equivalent
from exgen.maths.scores import Family, Move, families, family_score, legal_moves
from exgen.questions.datasets import DataOptions, Dataset, draw_dataset
from exgen.questions.draft import Draw, require
from exgen.questions.networks import Wanted, many_valued, pinned_graph

# The best score leads by at least this, so that rounding cannot change the choice.
MARGIN = Decimal("0.3")
# Samples to look through. The instructor's data may never favour a move; any winner then does.
SEARCH = 300

_MOVE = re.compile(r"\s*(add|drop|reverse)\s+(.*)")


@dataclass(frozen=True)
class Climb:
    dag: Dag
    moves: tuple[Move, ...]
    # The families of the graph, and then of the graph after each move.
    graphs: tuple[tuple[Family, ...], ...]

    def totals(self, scores: Mapping[Family, Decimal]) -> list[Decimal]:
        """The score after each move, and last the score with no move."""
        start, *moved = (sum((scores[f] for f in graph), Decimal(0)) for graph in self.graphs)
        return [*moved, start]


def find_climb(
    draw: Draw, options: DataOptions, typed: Sequence[str] | None
) -> tuple[Dataset, Climb]:
    verdicts = draw.verdicts
    kinds = ("add", "drop", "reverse")[: options.level(2, 3, 3)]
    collider, ternary = verdicts.coin(), options.level(0, 0, 1)
    wanted = Wanted(3, ternary, lambda states, dag: many_valued(states, dag) == ternary)
    sizes = options.level((40, 50, 60), (60, 80, 100), range(100, 161, 20))

    def climbs(nodes: tuple[str, ...]) -> list[Climb]:
        def find() -> list[Climb]:
            if not options.graph:
                return [c for dag in _two_arcs(nodes, collider) for c in _climbs(dag, kinds)]
            dag = pinned_graph(options.graph)
            return [_climb(dag, [_move(dag, t) for t in typed])] if typed else _climbs(dag, kinds)

        key = (options.graph or (nodes, collider), tuple(typed or kinds))
        return draw.materials.once(("climbs", key), find)

    pinned = climbs(())[0] if options.graph else None
    winner = verdicts.between(0, len(pinned.moves if pinned else kinds))
    source = options
    if pinned and not (options.data or options.story) and winner < len(pinned.moves):
        # With no story to respect, the cases can come from the graph that is to win.
        target = pinned.moves[winner].applied(pinned.dag)
        source = options.model_copy(update={"graph": dag_text(target)}) if target.edges else options

    for remaining in reversed(range(SEARCH)):
        data = draw_dataset(draw, source, wanted, sizes)
        choices = climbs(tuple(sorted(data.dag)))
        needed = {family for climb in choices for graph in climb.graphs for family in graph}
        scores = {family: family_score(data.cases, family).bic for family in needed}
        clear = [(c, lead) for c in choices if (lead := _leader(c.totals(scores))) is not None]
        found = [climb for climb, lead in clear if lead == winner]
        if found or not remaining or (data.whole and options.graph):
            break
    found = found or [climb for climb, _ in clear]
    require(found, "the two best scores are too close")
    climb = draw.dice.pick(found)
    return replace(data, dag=climb.dag), climb


def _leader(totals: list[Decimal]) -> int | None:
    second, best = sorted(totals)[-2:]
    return totals.index(best) if best - second >= MARGIN else None


def _two_arcs(nodes: tuple[str, ...], collider: bool) -> Iterator[Dag]:
    """A fork is left out: reversing either of its arcs never changes the score."""
    for a, b, c in permutations(nodes):
        if not collider or a < c:
            yield make_dag(nodes, [(a, b), (c, b) if collider else (b, c)])


def _climbs(dag: Dag, kinds: Sequence[str]) -> list[Climb]:
    """Each way to take one move of each kind that the graph allows, and that changes its score."""
    moves = {move: families(move.applied(dag)) for move in _real_moves(dag)}
    by_kind = [listed for kind in kinds if (listed := [m for m in moves if m.kind == kind])]
    return [
        Climb(dag, one, (families(dag), *map(moves.__getitem__, one))) for one in product(*by_kind)
    ]


def _real_moves(dag: Dag) -> list[Move]:
    moves = legal_moves(dag)
    return [m for m in moves if m.kind != "reverse" or not markov_equivalent(dag, m.applied(dag))]


def _climb(dag: Dag, moves: Sequence[Move]) -> Climb:
    return Climb(dag, tuple(moves), (families(dag), *(families(m.applied(dag)) for m in moves)))


def _move(dag: Dag, text: str) -> Move:
    written = _MOVE.fullmatch(text)
    arcs = list(parse_graph(written[2]).edges) if written else []
    for move in legal_moves(dag):
        if written and move.kind == written[1] and [(move.parent, move.child)] == arcs:
            return move
    raise ExgenError(
        f"moves: '{text}' is not a move on this graph; add a new arc, or drop or reverse one that "
        "it has, without making a cycle: 'drop A -> B'"
    )
