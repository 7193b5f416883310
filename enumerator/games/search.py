"""The searching player of the polyhex games: alpha-beta over a few promising moves in each state.

A state has thousands of moves, most of them poor. So many are tried one move deep, the better half of
those two deep, and so on. The effort is a number of states, not a time, so that seeded games repeat.
With three or four players, the search assumes that all the others play against it.
"""

from math import inf
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from enumerator.games.placing import Placing

REPLIES = 6
FINALISTS = 5
MAX_DEPTH = 12
WIN = 1000


class OutOfEffort(Exception):
    pass


class Node:
    def __init__(self, state: "Placing", choice: int, player: int) -> None:
        self.state, self.choice = state, choice
        self.value = appraise(state, player)
        self.untried: list[int] | None = None
        self.children: list[Node] = []


def appraise(state: "Placing", player: int) -> float:
    """The player's lead over the best of the others, now and to come."""
    others = max(score for owner, score in enumerate(state.points) if owner != player)
    lead = state.points[player] - others
    if result := state.result():
        outcome = -1 if player not in result.winners else int(len(result.winners) == 1)
        return lead + WIN * outcome
    return lead + state.prospect() * (1 if state.mover == player else -1)


class Search:
    def __init__(self, root: "Placing", generator: np.random.Generator) -> None:
        self.player, self.effort_left, self.generator = root.mover, root.budget, generator

    def child(self, state: "Placing", choice: int) -> Node:
        if self.effort_left == 0:
            raise OutOfEffort
        self.effort_left -= 1
        return Node(state.after(state.placement(choice)), choice, self.player)

    def value(self, node: Node, depth: int, low: float, high: float) -> float:
        """Exact for the moves tried if it lies between `low` and `high`, and otherwise a bound."""
        if depth == 0 or not node.state.can_move():
            return node.value
        if node.untried is None:
            node.untried = node.state.candidates(REPLIES, self.generator)
        sign = 1 if node.state.mover == self.player else -1
        node.children.sort(key=lambda child: -sign * child.value)
        best = -inf
        for index in range(len(node.children) + len(node.untried)):
            if index == len(node.children):
                node.children.append(self.child(node.state, node.untried.pop(0)))
            best = max(best, sign * self.value(node.children[index], depth - 1, low, high))
            low, high = (max(low, best), high) if sign > 0 else (low, min(high, -best))
            if low >= high:
                break
        node.value = sign * best
        return node.value


def best_choices(root: "Placing", generator: np.random.Generator) -> list[int]:
    """Some of the root's choices, best first."""
    search = Search(root, generator)
    nodes = [search.child(root, choice) for choice in root.candidates(root.budget // 6, generator)]
    nodes.sort(key=lambda node: -node.value)
    for depth in range(1, MAX_DEPTH):
        values: dict[Node, float] = {}
        try:
            for node in nodes[: max(FINALISTS, len(nodes) >> depth)]:
                values[node] = search.value(node, depth, max(values.values(), default=-inf), inf)
        except OutOfEffort:
            break
        finally:
            # An unfinished pass still counts, as it began with the best move so far.
            nodes.sort(key=lambda node: -values.get(node, -inf))
    return [node.choice for node in nodes]
