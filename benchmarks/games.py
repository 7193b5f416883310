"""Times the HEXAGONS solver, and plays the searching player against random and greedy play.

Games are seeded and the search counts states, not seconds, so the scores repeat on any machine.
The default is a sample that takes two minutes. The targets are for --games 100, about 20 CPU minutes.
"""

import argparse
import tempfile
import time
from statistics import mean

from measuring import hexhaust, report

from enumerator.games.match import Match

POLYHEX_GAMES = ("hex-nut", "double-bubble", "penta-play")
# The least percentage of games to win outright.
TARGETS = {"random": 90, "greedy": 51}


def time_solver() -> None:
    with tempfile.TemporaryDirectory() as folder:
        seconds = hexhaust("game", "solve", "hexagons", "--out", folder, watch_memory=False).seconds
    report("game solve hexagons", f"{seconds:.1f} s", "under 10 s", seconds < 10)


def play(name: str, opponent: str, seed: int, seconds: list[float]) -> Match:
    """The search is player `seed % 2`. The CPU time of each of its moves is added to `seconds`."""
    match = Match(name)
    while (mover := match.state.to_move()) is not None:
        began = time.process_time()
        match.play(match.computer_move("search" if mover == seed % 2 else opponent, seed))
        if mover == seed % 2:
            seconds.append(time.process_time() - began)
    return match


def pairing(name: str, opponent: str, games: int) -> None:
    seconds: list[float] = []
    views = [play(name, opponent, seed, seconds).state.view() for seed in range(games)]
    won = sum(view["result"]["winners"] == [seed % 2] for seed, view in enumerate(views))
    shared = sum(len(view["result"]["winners"]) == 2 for view in views)

    def means(key: str) -> str:
        sides = (mean(view[key][(seed + side) % 2] for seed, view in enumerate(views)) for side in (0, 1))
        return " and ".join(f"{figure:.1f}" for figure in sides)

    tally, target = f"won {won}, shared {shared}, lost {games - won - shared}", TARGETS[opponent]
    report(f"{name}, search against {opponent}", tally, f"win {target}%", 100 * won >= target * games)
    report("  mean points, search and other", means("scores"))
    if name == "double-bubble":
        report("  pieces placed, as pentahexes and as small", f"{means('pieces_placed')} of 33")
    report("  CPU s a move", f"mean {mean(seconds):.2f}, most {max(seconds):.2f}", "1 s", max(seconds) <= 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="games for each pairing")
    games = parser.parse_args().games
    time_solver()
    Match("hex-nut").computer_move("greedy")  # compiles the kernels
    for name in POLYHEX_GAMES:
        for opponent in TARGETS:
            pairing(name, opponent, games)


if __name__ == "__main__":
    main()
