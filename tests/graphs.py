"""Graph facts worked out by other means than exgen's, to check it against."""

import random
from collections import defaultdict
from itertools import chain, combinations, product

import networkx as nx

CREDIT = "Sexo -> Créditos Anteriores <- Idade, Créditos Anteriores -> Credit Rating"
DIFFICULTIES = ["easy", "medium", "hard"]


def graph(text):
    """From `givens`, which lists arcs and then lone nodes."""
    dag = nx.DiGraph()
    for piece in text.split(", "):
        nx.add_path(dag, piece.split(" -> "))
    return dag


def subsets(items):
    items = sorted(items)
    return chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))


def separated(dag, xs, ys, given):
    """Lauritzen's criterion: separation in the moral graph of the ancestors."""
    named = {*xs, *ys, *given}
    moral = nx.Graph()
    for node in named.union(*(nx.ancestors(dag, node) for node in named)):
        moral.add_node(node)
        moral.add_edges_from(combinations([node, *dag.pred[node]], 2))
    moral.remove_nodes_from(given)
    return not any(nx.has_path(moral, x, y) for x in xs for y in ys)


def same_independences(dag, other):
    """Each graph satisfies the other's local Markov property."""
    return all(
        separated(two, [node], set(one) - {node, *parents} - nx.descendants(one, node), parents)
        for one, two in ((dag, other), (other, dag))
        for node, parents in one.pred.items()
    )


def orientations(nodes, pairs, absent=False):
    """Every DAG that has each pair one way round or, if `absent`, perhaps not at all."""
    for arcs in product(*([(a, b), (b, a), *[None] * absent] for a, b in pairs)):
        dag = nx.DiGraph()
        dag.add_nodes_from(nodes)
        dag.add_edges_from(filter(None, arcs))
        if nx.is_directed_acyclic_graph(dag):
            yield dag


def random_dags(count, most_nodes, density=0.4):
    dice = random.Random(1)
    for _ in range(count):
        nodes = dice.sample("ABCDFGHJKLMNQRS", dice.randint(3, most_nodes))
        dag = nx.DiGraph()
        dag.add_nodes_from(sorted(nodes))
        dag.add_edges_from(pair for pair in combinations(nodes, 2) if dice.random() < density)
        yield dag


def keys(question):
    return {part.name: part.answer for part in question.parts}


def set_key(members):
    return ", ".join(sorted(map(str, members))) or "{}"


def verdict_key(verdict):
    return "yes" if verdict else "no"


def assert_no_cue(observations):
    """For each value of a cue, yes is within four standard errors of a half."""
    verdicts = defaultdict(list)
    for cue, answer in observations:
        verdicts[cue].append(answer == "yes")
    assert verdicts
    for cue, seen in verdicts.items():
        assert abs(sum(seen) - len(seen) / 2) <= 2 * len(seen) ** 0.5, cue
