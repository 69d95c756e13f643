"""A renaming that turns one problem's parts into another's, found as an isomorphism of two coloured graphs."""

import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count

import rustworkx as rx

from llmp.pddl.comparison.parts import Tree

Edge = tuple[int, int, int]
"""A tree's node, its child, and the positions at which the child stands."""

Piece = list[int]

_LARGE_PIECE = 100


class UndecidedError(Exception):
    """The search met its deadline."""


def find_renaming(first: Iterable[Tree], second: Iterable[Tree], deadline: float) -> dict[str, str] | None:
    """A renaming that keeps the names which both sides use is preferred."""
    graph = _Graph(deadline)
    graph.add(first)
    border = len(graph.colours)
    graph.add(second)
    if not graph.refine(border):
        return None
    colours = list(graph.colours)
    if graph.guess(border) and (renaming := _matched(graph, border)) is not None:
        return renaming
    graph.colours = colours
    return _matched(graph, border)


def _matched(graph: "_Graph", border: int) -> dict[str, str] | None:
    """Nodes with a colour of their own match at once. The rest fall into pieces, which VF2 matches one by one."""
    unmatched: dict[Hashable, list[Piece]] = defaultdict(list)
    pieces = graph.pieces()
    for piece in pieces:
        if piece[0] >= border:
            unmatched[graph.palette(piece)].append(piece)
    pairs: dict[int, int] = {}
    for piece in (piece for piece in pieces if piece[0] < border):
        rivals = unmatched[graph.palette(piece)]
        found = next(((at, m) for at in reversed(range(len(rivals))) if (m := graph.match(piece, rivals[at]))), None)
        if found is None:
            return None
        del rivals[found[0]]
        pairs |= found[1]
    return {name: graph.names[pairs[node]] for node, name in graph.names.items() if node < border and name[0] != "?"}


class _Graph:
    """Both problems side by side, so that a colour means the same in each."""

    def __init__(self, deadline: float) -> None:
        self.colours: list[Hashable] = []
        self.names: dict[int, str] = {}
        self._links: list[list[tuple[int, int]]] = []
        self._deadline = deadline
        self._fresh = count(2)

    def add(self, trees: Iterable[Tree]) -> None:
        nodes: dict[str, int] = {}
        for tree in trees:
            self._add(tree, nodes)
        self.names |= {node: name for name, node in nodes.items()}

    def _add(self, tree: Tree | str, nodes: dict[str, int]) -> int:
        if isinstance(tree, str) and tree in nodes:
            return nodes[tree]
        node = len(self.colours)
        self.colours.append(tree.label if isinstance(tree, Tree) else tree[0] == "?")
        self._links.append([])
        if isinstance(tree, str):
            return nodes.setdefault(tree, node)
        # One edge for each pair of nodes, with a bit for each position at which the child stands.
        edges: Counter[int] = Counter()
        for at, child in enumerate(tree.children):
            edges[self._add(child, nodes)] += 1 << at * tree.ordered
        for other, positions in edges.items():
            self._links[node].append((positions, other))
            self._links[other].append((-positions, node))
        return node

    def refine(self, border: int) -> bool:
        """Split colours by their neighbours' until none splits. False if the two sides come to differ.

        Only neighbours of nodes that changed colour are looked at again, and the largest share of a colour keeps it.
        """
        colours, classes = self.colours, defaultdict[Hashable, set[int]](set)
        for node, colour in enumerate(colours):
            classes[colour].add(node)
        changed = list(range(len(colours)))
        while changed:
            self._check_time()
            seen: dict[int, Counter[Hashable]] = defaultdict(Counter)
            for node in changed:
                for positions, other in self._links[node]:
                    seen[other][positions, colours[node]] += 1
            splits: dict[Hashable, dict[Hashable, set[int]]] = defaultdict(lambda: defaultdict(set))
            for node, neighbours in seen.items():
                splits[colours[node]][frozenset(neighbours.items())].add(node)
            changed = []
            for colour, by_neighbours in splits.items():
                shares = list(by_neighbours.values())
                classes[colour].difference_update(*shares)
                *smaller, classes[colour] = sorted([classes[colour], *shares], key=len)
                for share in filter(None, smaller):
                    classes[new := next(self._fresh)] = share
                    changed += share
                    for node in share:
                        colours[node] = new
        return Counter(colours[:border]) == Counter(colours[border:])

    def guess(self, border: int) -> bool:
        """Pair some nodes of one colour, which nearly always works, and leaves VF2 only small pieces."""
        theirs = {name: node for node, name in self.names.items() if node >= border and name[0] != "?"}
        namesakes = [(node, theirs[name]) for node, name in self.names.items() if node < border and name in theirs]
        if all(self.colours[a] == self.colours[b] for a, b in namesakes):
            before = list(self.colours)
            if not self._pair(namesakes, border):
                self.colours = before
        while len(piece := max(self.pieces(), key=lambda each: (len(each), -each[0]), default=[])) > _LARGE_PIECE:
            if piece[0] >= border or not self._pair(
                [(piece[0], self.colours.index(self.colours[piece[0]], border))], border
            ):
                return False
        return True

    def _pair(self, pairs: Iterable[tuple[int, int]], border: int) -> bool:
        for ours, theirs in pairs:
            self.colours[ours] = self.colours[theirs] = next(self._fresh)
        return self.refine(border)

    def pieces(self) -> list[Piece]:
        """What stays connected without the nodes that have a colour of their own, each in depth-first order."""
        sizes = Counter(self.colours)
        graph = rx.PyGraph[int, None]()
        graph.add_nodes_from(range(len(self.colours)))
        loose = [sizes[colour] > 2 for colour in self.colours]
        graph.add_edges_from_no_data([(a, b) for a, b, _ in self._edges(range(len(loose))) if loose[a] and loose[b]])
        return [self._walk(nodes) for nodes in rx.connected_components(graph)]

    def _walk(self, nodes: set[int]) -> Piece:
        order, pending = dict[int, None](), [min(nodes)]
        while pending:
            if (node := pending.pop()) not in order:
                order[node] = None
                pending += [other for _, other in self._links[node] if other in nodes]
        return list(order)

    def palette(self, piece: Piece) -> Hashable:
        return frozenset(Counter(self.colours[node] for node in piece).items())

    def match(self, piece: Piece, other: Piece) -> dict[int, int] | None:
        if len(piece) == 1:
            return {piece[0]: other[0]}
        mappings = rx.vf2_mapping(
            self._subgraph(piece), self._subgraph(other), self._same_colour, int.__eq__, id_order=False
        )
        mapping = next(mappings, None)
        return None if mapping is None else {piece[a]: other[b] for a, b in mapping.items()}

    def _subgraph(self, piece: Piece) -> "rx.PyDiGraph[Hashable, int]":
        graph = rx.PyDiGraph[Hashable, int]()
        index = dict(zip(piece, graph.add_nodes_from([self.colours[node] for node in piece]), strict=True))
        graph.add_edges_from([(index[a], index[b], at) for a, b, at in self._edges(piece) if b in index])
        return graph

    def _edges(self, nodes: Sequence[int]) -> list[Edge]:
        return [(node, other, positions) for node in nodes for positions, other in self._links[node] if positions > 0]

    def _same_colour(self, first: Hashable, second: Hashable) -> bool:
        self._check_time()
        return first == second

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise UndecidedError
