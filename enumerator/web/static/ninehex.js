// The Nine-Hex tab.

import { Box } from "./box.js";
import { byId, capitalised, counted, html, isStill, onKeys, onSubmit, pause, say } from "./dom.js";
import { get, inOrder } from "./server.js";
import { Slider } from "./slider.js";

const COMMAND = /hexhaust ninehex run.*/s;
const MILLISECONDS_BETWEEN_MOVES = { moving: 120, still: 600 };

const queue = inOrder(byId("ninehex"));
const slider = new Slider(byId("board"), (slide, steps) => act(() => play(slide, steps)));
const goal = new Box(byId("goal"));

// The server's view of each position since the start, and the slides between them.
let views = [];
let slides = [];
let isWatching = false;

const view = () => views.at(-1);
const bestSlide = () => view().slides.find((slide) => slide.best);

export async function start() {
  const about = await get("ninehex");
  byId("no-tables").hidden = !about.missing;
  if (about.missing) {
    const command = about.missing.match(COMMAND)?.[0] ?? "";
    byId("no-tables-why").textContent = about.missing.replace(COMMAND, "");
    Object.assign(byId("no-tables-command"), { textContent: command, hidden: !command });
    return;
  }
  byId("reading").textContent = `${about.caveat} These tables are for ${about.reading}.`;
  byId("removed").append(...Array.from("123456789", (number) => html("option", {}, number)));
  byId("length").append(...about.lengths.map((value) => html("option", { value }, counted(value, "move"))));
  onSubmit(byId("start-form"), () => act(setUpTyped));
  onSubmit(byId("random-form"), () => act(setUpRandom));
  byId("hint").onclick = () => act(hint);
  byId("undo").onclick = () => act(undo);
  byId("restart").onclick = () => act(() => setUp(views[0].id));
  byId("watch").onclick = () => (isWatching ? act(show) : watch());
  byId("copy").onclick = copyLink;
  onKeys(byId("board"), { h: () => act(hint), u: () => act(undo) });
}

export async function open(position) {
  if (!byId("no-tables").hidden) return;
  if (position && position !== view()?.id) await act(() => setUp(position));
  if (view()) showLink();
  else await act(setUpTyped);
}

/** Whatever a person does stops the solution that is playing. */
function act(job) {
  isWatching = false;
  return queue(job);
}

async function setUp(start, removed) {
  views = [await get("ninehex/position", { start, removed })];
  slides = [];
  byId("puzzle").hidden = false;
  show();
}

async function setUpTyped() {
  await setUp(byId("arrangement").value, byId("removed").value);
  byId("board").scrollIntoView({ block: "nearest" });
}

async function setUpRandom() {
  say(byId("puzzle-status"), "Choosing a start\u2026");
  const { arrangement, removed } = await get("ninehex/random", { moves: byId("length").value });
  byId("arrangement").value = arrangement;
  byId("removed").value = removed;
  await setUpTyped();
}

async function play(slide, steps = 0) {
  if (!view().slides.includes(slide)) return show();
  slider.offer([]);
  const sliding = slider.slide(slide, steps);
  try {
    views.push(await get("ninehex/position", { start: slide.leads_to }));
    slides.push(slide);
  } finally {
    await sliding;
    show();
  }
}

async function undo() {
  if (!slides.length) return;
  const slide = slides.pop();
  views.pop();
  slider.offer([]);
  await slider.slide({ from: slide.to, to: slide.from, route: slide.route.toReversed() });
  show();
}

function hint() {
  show();
  const slide = bestSlide();
  if (!slide) return;
  const { name, place } = slider.halves.get(slide.from);
  slider.mark([slide]);
  say(byId("puzzle-status"), `Hint: slide ${name} from ${place} to ${slide.place}.`);
}

async function watch() {
  isWatching = true;
  await queue(async () => {
    try {
      while (isWatching && bestSlide() && !byId("ninehex").hidden) {
        await play(bestSlide());
        await pause(MILLISECONDS_BETWEEN_MOVES[isStill() ? "still" : "moving"]);
      }
    } finally {
      isWatching = false;
      show();
    }
  });
}

function show() {
  const { board, left } = view();
  slider.draw(board);
  slider.offer(isWatching ? [] : view().slides);
  goal.draw(view().goal);
  byId("made").textContent = slides.length;
  byId("left").textContent = left ?? "\u2013";
  byId("played").textContent = slides.length ? `Moves: ${slides.map((slide) => slide.text).join(" ")}` : "";
  byId("hint").disabled = byId("watch").disabled = !left;
  byId("undo").disabled = byId("restart").disabled = !slides.length;
  byId("watch").textContent = isWatching ? "Pause" : "Watch solution";
  say(byId("puzzle-status"), ...progress());
  showLink();
}

function progress() {
  const { status, left, removed } = view();
  if (status === "blocked") return ["Blocked: no half can move.", "bad"];
  if (status === "unsolvable") return ["Unsolvable: no moves lead from here to the goal.", "bad"];
  if (!slides.length) {
    return [left ? `Hexagon ${removed} is out. It takes ${counted(left, "move")} at best.` : "This is the goal."];
  }
  const best = views[0].left;
  if (left === 0) {
    const verdict = slides.length === best ? "the fewest possible" : `where ${best} would do`;
    return [`Solved in ${counted(slides.length, "move")}, ${verdict}.`, "good"];
  }
  const { name, place } = slider.halves.get(slides.at(-1).to);
  const change = ["closer", "no closer", "further away"][left - views.at(-2).left + 1];
  return [`${capitalised(name)} to ${place}: ${change}, ${left} left.`];
}

function showLink() {
  const link = new URL(`#ninehex/${view().id}`, location.href);
  byId("link").value = link;
  if (!byId("ninehex").hidden) history.replaceState(null, "", link);
}

async function copyLink() {
  byId("link").select();
  try {
    await navigator.clipboard.writeText(byId("link").value);
    say(byId("puzzle-status"), "The link is copied.");
  } catch {
    say(byId("puzzle-status"), "The browser would not copy the link. It is selected, for you to copy.");
  }
}
