"""Answers that are judged by a property of a graph, since many answers have it. All or nothing."""

import re
from fractions import Fraction
from typing import ClassVar

from exgen.answers.members import any_of, read_names
from exgen.answers.rule import Rule, UnreadableError
from exgen.answers.typed import folded, tidy
from exgen.maths.dags import Arc, Family, is_acyclic, lone_nodes, make_dag, parents_first, parse_dag
from exgen.maths.equivalence import markov_equivalent

IMPOSSIBLE = "impossible"

_IMPOSSIBLE_WORDS = {
    *(IMPOSSIBLE, "none exists", "no set", "no such set", "does not exist"),
    *("impossivel", "nao existe", "nao ha", "nao existe nenhum", "inexistente"),
}
_ARROW = r"\.?\s*(?:(<[-–—=]+|[←⟵⇐])|[-–—=]*>|[→⟶⇒])\s*"
_FACTOR = re.compile(r"(?:pr?)\s*[(\[]([^()\[\]|∣/]+)(?:[|∣/]([^()\[\]]*))?[)\]]", re.IGNORECASE)

Factors = tuple[Family, ...]


class Separator(Rule[frozenset[str] | None], frozen=True, tag="separator"):
    """Any set that d-separates x and y. A reading of None says that there is no such set."""

    kind: ClassVar[str] = "separator"

    graph: str
    x: str
    y: str
    # The nodes that the set may hold.
    options: tuple[str, ...]
    example: str

    @property
    def answer(self) -> str:
        return self.example

    def _read(self, typed: str) -> frozenset[str] | None:
        text = folded(tidy(typed))
        if text in _IMPOSSIBLE_WORDS:
            return None
        if self.example == IMPOSSIBLE and text in ("none", "nenhum", "nenhuma"):
            raise UnreadableError("none-or-impossible")
        return frozenset(read_names(typed, list(parse_dag(self.graph))))

    def share(self, reading: frozenset[str] | None) -> Fraction:
        from exgen.maths.separation import d_separation  # It loads networkx, which is slow.

        if reading is None:
            return Fraction(self.example == IMPOSSIBLE)
        return Fraction(
            reading <= set(self.options)
            and d_separation(parse_dag(self.graph), self.x, self.y, reading).separated
        )


class Order(Rule[tuple[str, ...]], frozen=True, tag="order"):
    """Any topological order."""

    kind: ClassVar[str] = "order"

    graph: str

    @property
    def answer(self) -> str:
        return ", ".join(parents_first(parse_dag(self.graph)))

    def _read(self, typed: str) -> tuple[str, ...]:
        if "<-" in typed:  # Backward arrows leave it unclear which end comes first.
            raise UnreadableError("unknown-member")
        return tuple(read_names(typed, list(parse_dag(self.graph)), joiners="<->→≺–"))

    def share(self, reading: tuple[str, ...]) -> Fraction:
        dag = parse_dag(self.graph)
        return Fraction(
            sorted(reading) == sorted(dag)
            and all(reading.index(parent) < reading.index(child) for parent, child in dag.edges)
        )


class EquivalentGraph(Rule[frozenset[Arc]], frozen=True, tag="graph"):
    """Any other member of the graph's Markov equivalence class, typed as its arcs."""

    kind: ClassVar[str] = "graph"

    graph: str
    example: str

    @property
    def answer(self) -> str:
        return self.example

    def _read(self, typed: str) -> frozenset[Arc]:
        dag = parse_dag(self.graph)
        known = {folded(tidy(node)): node for node in dag}
        name = rf"(?<!\w)({any_of(known)})(?!\w)"
        text = folded(tidy(typed))
        found = re.findall(rf"{name}{_ARROW}(?={name})", text)
        # A node left over may be shorthand, as in "A -> B, C", unless it has no arc to write.
        spare = {"and", "e"} - known.keys() | {folded(tidy(node)) for node in lone_nodes(dag)}
        rest = re.sub(rf"{name}(?:{_ARROW}{name})+|(?<!\w)(?:{any_of(spare)})(?!\w)", "", text)
        if not found or rest.strip(" ,;&.{}[]()"):
            raise UnreadableError("not-arcs")
        return frozenset(
            (known[right], known[left]) if backward else (known[left], known[right])
            for left, backward, right in found
        )

    def share(self, reading: frozenset[Arc]) -> Fraction:
        dag = parse_dag(self.graph)
        other = make_dag(dag, reading)
        return Fraction(
            reading != set(dag.edges) and is_acyclic(other) and markov_equivalent(dag, other)
        )


class Factorisation(Rule[Factors], frozen=True, tag="factorisation"):
    """The joint as a product of P(node | parents), with factors and parents in any order."""

    kind: ClassVar[str] = "factorisation"

    graph: str

    @property
    def answer(self) -> str:
        return factors_text(self._factors())

    def _factors(self) -> Factors:
        dag = parse_dag(self.graph)
        return tuple((node, tuple(sorted(dag.pred[node]))) for node in parents_first(dag))

    def _read(self, typed: str) -> Factors:
        nodes = list(parse_dag(self.graph))
        joint, _, text = tidy(typed).rpartition("=")
        if joint.count("(") > 1 or not text or _FACTOR.sub("", text).strip(" *×·⋅.xX"):
            raise UnreadableError("not-a-product")
        factors = []
        for head, parents in _FACTOR.findall(text):
            heads = ", ".join(sorted(read_names(head, nodes)))
            factors.append((heads, tuple(sorted(set(read_names(parents, nodes))))))
        return tuple(sorted(factors))

    def share(self, reading: Factors) -> Fraction:
        return Fraction(list(reading) == sorted(self._factors()))


def factors_text(factors: Factors) -> str:
    return " ".join(
        f"P({node} | {', '.join(parents)})" if parents else f"P({node})"
        for node, parents in factors
    )
