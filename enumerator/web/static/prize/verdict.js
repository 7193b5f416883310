// Shows what the server has found of a toy: its verdict, its box's, a winning arrangement and its hardest start.

import { Box } from "../boards/box.js";
import { byId, counted, html, say } from "../common/dom.js";

// Who picks the hexagon to remove. An arrangement that wins against one wins against those after it.
const PICKERS = {
  solver: "whichever hexagon is removed",
  rule3: "if Rule 3 picks the hexagon to remove",
  challenger: "but only if you may pick the hexagon to remove",
};

const status = byId("toy-status");
const winner = new Box(byId("winner"));

export const playLink = (toy, position = "") => `#ninehex/${position}@${toy}`;

export function hideVerdict() {
  for (const id of ["verdict", "winning", "hardest"]) byId(id).hidden = true;
}

export function showVerdict(toy, verdict) {
  const picker = Object.keys(PICKERS).find((name) => verdict.examples[name]);
  if (picker) say(status, `With this toy the prize could be won, ${PICKERS[picker]}.`, "open");
  else
    say(status, "With this toy the prize could not be won: every start that has a first move can be solved.", "good");
  byId("prize-count").textContent = verdict.prize_arrangements.toLocaleString("en");
  byId("rule3-count").textContent = verdict.rule3_prize_arrangements.toLocaleString("en");
  byId("toy-clues").textContent = cluesText(verdict);
  showBox(toy.split(":")[0], verdict);
  byId("verdict").hidden = false;
  if (picker) showWinner(toy, verdict.examples[picker]);
}

function cluesText({ fits_clues: fits, blocked_start: isEverBlocked }) {
  if (fits) return "Its cover fits the leaflet's clues.";
  if (isEverBlocked) return "Its cover does not fit all of the leaflet's clues.";
  return "It cannot be the toy of 1923: the leaflet speaks of blocked starts, and this one has none.";
}

/** The witness is a cover with a blocked start and a prize arrangement. A safe box has none. */
function showBox(box, { witness, blocked_start: isEverBlocked, prize_arrangements: prizes }) {
  byId("box-verdict").textContent = witness
    ? "Its box is not safe: some cover with a blocked start has an arrangement that no removal solves."
    : "Its box is safe: under every cover with a blocked start, some removal solves each arrangement.";
  const isWitness = isEverBlocked && prizes > 0;
  Object.assign(byId("witness"), { hidden: !witness || isWitness, href: `#prize/${box}:${witness}` });
}

function showWinner(toy, { arrangement, board, why, id }) {
  const removals = Map.groupBy(why, ({ reason }) => reason);
  const either = new Intl.ListFormat("en-GB", { type: "disjunction" });
  const item = ([reason, group]) =>
    html("li", {}, `Remove ${either.format(group.map(({ removed }) => `${removed}`))}: ${reason}.`);
  winner.draw(board);
  byId("winner-name").textContent = arrangement;
  byId("winner-why").replaceChildren(...Array.from(removals, item));
  byId("play-winner").href = playLink(toy, id);
  byId("winning").hidden = false;
}

export function showHardest(toy, { arrangement, removed, moves, id }) {
  byId("hardest-text").textContent = moves
    ? `${arrangement}, with hexagon ${removed} removed, takes ${counted(moves, "move")}. No solvable start takes more.`
    : "No start can be solved, but for the goal itself.";
  Object.assign(byId("play-hardest"), { hidden: !moves, href: playLink(toy, id) });
  byId("hardest").hidden = false;
}
