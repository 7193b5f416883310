// The tab on which a region is painted and solved.

import { Canvas } from "./canvas.js";
import { byId, counted, html, say } from "./dom.js";
import { pieceButton } from "./honeycomb.js";
import { attempt, get, post } from "./server.js";

const ORDER_NAMES = ["Monohex", "Dihex", "Trihexes", "Tetrahexes", "Pentahexes", "Hexahexes"];

const status = byId("paint-status");
const canvas = new Canvas(byId("canvas"), changed, (words) => say(byId("cursor-status"), words));

// Each order's pieces with their buttons, its box to tick, and its count.
let groups = [];
let chosen = new Set();
// Counts changes, so that an answer to an older puzzle is not drawn on a newer one.
let edition = 0;

export async function start() {
  const { pieces, examples } = await get("paint");
  groups = ORDER_NAMES.map((title, index) => makeGroup(title, pieces.filter(({ order }) => order === index + 1)));
  const menu = byId("example");
  menu.append(html("option", { hidden: "" }, "Examples"), ...examples.map(({ title }) => html("option", {}, title)));
  menu.onchange = () => load(examples[menu.selectedIndex - 1]);
  byId("clear").onclick = () => canvas.load([]);
  byId("smaller").onclick = () => canvas.resize(canvas.reach - 1);
  byId("larger").onclick = () => canvas.resize(canvas.reach + 1);
  byId("paint-options").onchange = changed;
  byId("solve").onclick = solve;
  load(examples[0]);
}

function load({ title, cells, pieces }) {
  chosen = new Set(pieces);
  canvas.load(cells);
  byId("example").value = title;
}

function makeGroup(title, pieces) {
  const buttons = pieces.map((piece) =>
    Object.assign(pieceButton(piece), { onclick: () => choose([piece], !chosen.has(piece.name)) }),
  );
  const all = html("input", { type: "checkbox", "aria-label": `All ${title.toLowerCase()}` });
  all.onchange = () => choose(pieces, all.checked);
  const count = html("span", { class: "small" });
  const list = html("div", { class: "pieces" }, ...buttons);
  const details = html("details", {}, html("summary", {}, title, count), list);
  details.open = title === "Tetrahexes";
  byId("orders").append(html("div", { class: "order" }, all, details));
  return { pieces, buttons, all, count };
}

function choose(pieces, isChosen) {
  for (const { name } of pieces) {
    if (isChosen) chosen.add(name);
    else chosen.delete(name);
  }
  changed();
}

function changed() {
  edition++;
  let area = 0;
  for (const { pieces, buttons, all, count } of groups) {
    const taken = pieces.filter(({ name }) => chosen.has(name));
    pieces.forEach(({ name }, index) => (buttons[index].ariaPressed = chosen.has(name)));
    all.checked = taken.length === pieces.length;
    all.indeterminate = taken.length > 0 && !all.checked;
    count.textContent = ` ${taken.length} of ${pieces.length}`;
    area += taken.length * pieces[0].order;
  }
  canvas.showTiling([]);
  byId("file").hidden = true;
  byId("example").selectedIndex = 0;
  const cells = counted(canvas.painted.size, "cell");
  say(status, `${cells} painted. ${counted(chosen.size, "piece")} chosen, with ${counted(area, "cell")}.`);
}

async function solve() {
  if (byId("paint").ariaBusy === "true") return;
  if (!canvas.painted.size || !chosen.size) return say(status, "Paint some cells and choose some pieces first.");
  const question = {
    cells: canvas.cells(),
    pieces: [...chosen],
    use: byId("use").value,
    apart: byId("apart").checked,
    seconds: Number(byId("seconds").value),
  };
  const asked = edition;
  byId("paint").ariaBusy = byId("solve").ariaDisabled = true;
  say(status, `Searching, for at most ${question.seconds} s\u2026`);
  const answered = await attempt(async () => {
    const answer = await post("paint/solve", question);
    if (asked === edition) showAnswer(question, answer);
  });
  byId("paint").ariaBusy = byId("solve").ariaDisabled = false;
  if (!answered) changed();
}

function showAnswer(question, answer) {
  canvas.showTiling(answer.tiling);
  byId("file-text").textContent = answer.file;
  byId("file").hidden = false;
  if (answer.status === "none") return say(status, `Proved: there is no tiling. ${answer.reason}`, "bad");
  if (answer.status === "timeout") {
    return say(status, `Not found in the time (${question.seconds} s). There may still be a tiling.`, "open");
  }
  const fewer = answer.minimal ? " Proved: none has fewer." : " One with fewer was not found in the time.";
  const found = `Found a tiling with ${counted(answer.tiling.length, "piece")}.`;
  say(status, found + (question.use === "fewest" ? fewer : ""), "good");
}
