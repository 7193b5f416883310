// What the Nine-Hex tab says of a game.

import { capitalised, counted } from "../common/dom.js";

/** The words and their tone. `view` is the server's account of the game's last position. */
export function commentary({ steps, arrangement }, view) {
  const { status, left, removed } = view;
  const [made, best] = [steps.length - 1, steps[0].left];
  const hopeless = view.arrangement && !view.best_removed ? " No other removal solves this arrangement." : "";
  if (status === "blocked") return [`Blocked: no half can slide into the empty space.${hopeless}`, "bad"];
  if (status === "unsolvable") return [`Unsolvable: no moves lead from here to the goal.${hopeless}`, "bad"];
  if (!made)
    return [left ? `Hexagon ${removed} is out. It takes ${counted(left, "move")} at best.` : "This is the goal."];
  if (left === 0) {
    const verdict = made === best ? "the fewest possible" : `where ${best} would do`;
    const from = arrangement ? "" : " from the linked position";
    return [`Solved in ${counted(made, "move")}${from}, ${verdict}.`, "good"];
  }
  const { name, place } = view.board.halves.find(({ at }) => at === steps.at(-1).slide.to);
  const change = ["closer", "no closer", "further away"][left - steps.at(-2).left + 1];
  return [`${capitalised(name)} to ${place}: ${change}, ${left} left.`];
}
