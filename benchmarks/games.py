"""Times the HEXAGONS solver, and plays the searching player against random and greedy play.

Games are seeded and the search counts states, not seconds, so the scores repeat on any machine.
The default is a sample that takes two minutes. The targets are for --games 100, about 20 CPU minutes.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from statistics import mean

from enumerator.games.match import Match

POLYHEX_GAMES = ("hex-nut", "double-bubble", "penta-play")
# The least share of games to win outright.
TARGETS = {"random": 0.9, "greedy": 0.51}
SOLVE_TARGET = 10
MOVE_TARGET = 1


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def time_solver() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "enumerator", "game", "solve", "hexagons", "--out", folder]
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        wall, cpu = time.perf_counter() - began, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    print(
        f"game solve hexagons, the whole command: {wall:.1f} s, {cpu:.1f} CPU s."
        f" Under {SOLVE_TARGET} s: {verdict(wall < SOLVE_TARGET)}"
    )


def play(name: str, opponent: str, seed: int, seconds: list[float]) -> Match:
    """The search is player `seed % 2`. The CPU time of each of its moves is added to `seconds`."""
    match = Match(name)
    while (mover := match.state.to_move()) is not None:
        began = time.process_time()
        match.play(match.computer_move("search" if mover == seed % 2 else opponent, seed))
        if mover == seed % 2:
            seconds.append(time.process_time() - began)
    return match


def pairing(name: str, opponent: str, games: int) -> str:
    seconds: list[float] = []
    views = [play(name, opponent, seed, seconds).state.view() for seed in range(games)]
    won = sum(view["result"]["winners"] == [seed % 2] for seed, view in enumerate(views))
    shared = sum(len(view["result"]["winners"]) == 2 for view in views)
    ours, theirs = (
        mean(view["scores"][(seed + side) % 2] for seed, view in enumerate(views)) for side in (0, 1)
    )
    row = (
        f"{name:<14}{opponent:<8}{won:>4}{shared:>7}{games - won - shared:>5}{ours:>8.1f}{theirs:>7.1f}"
        f"{mean(seconds):>7.2f}{max(seconds):>6.2f}"
        f"  win {TARGETS[opponent]:.0%}: {verdict(won >= TARGETS[opponent] * games)},"
        f" {MOVE_TARGET} s: {verdict(max(seconds) <= MOVE_TARGET)}"
    )
    if name == "double-bubble":
        ours, theirs = (
            mean(view["pieces_placed"][(seed + side) % 2] for seed, view in enumerate(views))
            for side in (0, 1)
        )
        row += f"\n  pieces placed, of 33: {ours:.1f} when search has the pentahexes, {theirs:.1f} when not"
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10, help="games for each pairing")
    games = parser.parse_args().games
    time_solver()
    Match("hex-nut").computer_move("greedy")  # compiles the kernels
    print(f"\nsearch, {games} games a pairing{'mean points':>27}  CPU s a move")
    print("game          against  won shared lost  search  other   mean  most  targets")
    for name in POLYHEX_GAMES:
        for opponent in TARGETS:
            print(pairing(name, opponent, games), flush=True)


if __name__ == "__main__":
    main()
