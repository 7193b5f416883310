// The games tab: setting a game up, taking turns, hints and undo. A table draws the game and takes moves.

import { byId, html, onSubmit, pause, say } from "./dom.js";
import { HexagonsTable } from "./hexagons.js";
import { ListingTable } from "./listing.js";
import { PlacingTable } from "./placing.js";
import { get, inOrder, post } from "./server.js";

const PERSON = "person";
const SAVED = "hexhaust game";
// So that a person can follow the computer's moves.
const MILLISECONDS_A_COMPUTER_MOVE = 350;

const form = byId("game-form");
const status = byId("game-status");
const queue = inOrder(byId("games"));
const referee = {
  play: (move) => act(() => advance(move)),
  ask: (route, more) => post(`games/${route}`, { ...match.record, ...more }),
  prompt: (words) => say(status, `Player ${view.to_move + 1}: ${words}`),
  queue,
};
// By the part of a view that each draws.
const tables = { board: new HexagonsTable(referee), field: new PlacingTable(referee), legal: new ListingTable(referee) };

let about;
// The record that the server referees, who sits in each seat, and the computer's seed.
let match;
let view;
// How many of a person's actions wait in the queue. The computer gives way to them.
let waiting = 0;

const gameNamed = (name) => about.games.find((game) => game.name === name);
const table = () => tables[Object.keys(tables).find((part) => part in view)];
const isPerson = (player) => match.seats[player] === PERSON;

export async function start() {
  about = await get("games");
  byId("game").append(...about.games.map(({ name, title }) => html("option", { value: name }, title)));
  byId("game").onchange = () => fillForm(gameNamed(byId("game").value).options);
  byId("game-options").onchange = ({ target }) => target.name === "players" && fillSeats();
  onSubmit(form, async () => {
    if (await act(() => begin(fromForm()))) byId("players").scrollIntoView({ block: "nearest" });
  });
  byId("game-hint").onclick = () => queue(hint);
  byId("game-undo").onclick = () => act(undo);
  const saved = JSON.parse(sessionStorage.getItem(SAVED));
  if (saved) byId("game").value = saved.record.game;
  fillForm(saved?.record.options ?? about.games[0].options, saved?.seats);
  if (!saved || !(await act(() => begin(saved)))) await act(() => begin(fromForm()));
}

function fillForm(options, seats) {
  const fields = Object.entries(gameNamed(byId("game").value).form).map(([name, { label, choices }]) => {
    const menu = html("select", { name }, ...choices.map((choice) => html("option", {}, choice)));
    const field = choices.length ? menu : html("input", { name, maxlength: 100, autocomplete: "off", spellcheck: false });
    field.value = options[name];
    return html("label", { class: choices.length ? "" : "wide" }, label, field);
  });
  byId("game-options").replaceChildren(...fields);
  fillSeats(seats);
}

function fillSeats(seats = []) {
  const { levels, seats: usual } = gameNamed(byId("game").value);
  const length = Number(form.elements.players?.value ?? usual);
  const menus = Array.from({ length }, (_, player) => {
    const computers = levels.map((value) => html("option", { value }, `Computer, ${value}`));
    const menu = html("select", {}, html("option", { value: PERSON }, "Person"), ...computers);
    menu.value = seats[player] ?? (player ? (levels[1] ?? levels[0]) : PERSON);
    return html("label", { class: "wide" }, `Player ${player + 1}`, menu);
  });
  byId("seats").replaceChildren(...menus);
}

function fromForm() {
  const game = gameNamed(byId("game").value);
  const typed = ([name, usual]) => [name, usual.constructor(form.elements[name].value)];
  return {
    record: { game: game.name, options: Object.fromEntries(Object.entries(game.options).map(typed)), moves: [] },
    seats: Array.from(byId("seats").querySelectorAll("select"), (menu) => menu.value),
    seed: Math.floor(Math.random() * 2 ** 32),
  };
}

/** Does what a person asked, then lets the computer move for as long as it is its turn. */
async function act(job) {
  waiting++;
  const done = queue(() => {
    waiting--;
    return job();
  });
  queue(computerMoves);
  return done;
}

async function computerMoves() {
  while (view && !view.result && !isPerson(view.to_move) && !waiting) {
    const question = { level: match.seats[view.to_move], seed: match.seed };
    const [next] = await Promise.all([referee.ask("computer", question), pause(MILLISECONDS_A_COMPUTER_MOVE)]);
    await table().animate(next);
    show(next);
  }
}

async function begin(chosen) {
  const first = await post("games/view", chosen.record);
  match = chosen;
  show(first);
}

async function advance(move) {
  let next = view;
  try {
    next = await referee.ask("view", { moves: [...view.moves, move] });
    await table().animate(next);
  } finally {
    show(next);
  }
}

/** Takes back the last move that a person made, and the computer's moves since. */
async function undo() {
  const last = view.movers.findLastIndex(isPerson);
  if (table().isMidTurn() || last < 0) show(view);
  else show(await referee.ask("view", { moves: view.moves.slice(0, last) }));
}

async function hint() {
  if (!isPerson(view.to_move)) return;
  show(view);
  referee.prompt("looking for good moves\u2026");
  const { hints } = await referee.ask("hints");
  const items = hints.map((hint) => {
    const button = html("button", {}, html("b", {}, hint.title), ` ${hint.worth}`);
    button.onclick = () => {
      byId("hints").replaceChildren();
      table().lock();
      referee.play(hint.move);
    };
    button.onfocus = button.onpointerenter = () => table().showHint(hint);
    return html("li", {}, button);
  });
  byId("hints").replaceChildren(...items);
  byId("hints").scrollIntoView({ block: "nearest" });
  table().showHint(hints[0]);
  referee.prompt("the first hint is the best. Choose one to play it.");
}

function show(next) {
  view = next;
  match.record.moves = view.moves;
  sessionStorage.setItem(SAVED, JSON.stringify(match));
  const game = gameNamed(view.game);
  const isPersonsTurn = isPerson(view.to_move);
  for (const other of Object.values(tables)) other.reveal(other === table());
  byId("game-title").textContent = `Rules of ${game.title}`;
  byId("rules").textContent = `${game.rules} ${game.caveat}`;
  byId("game-help").textContent = table().help;
  byId("game-moves").textContent = movesText();
  byId("players").replaceChildren(...view.scores.map((_, player) => playerBadge(game, player)));
  byId("hints").replaceChildren();
  byId("game-hint").disabled = !isPersonsTurn;
  byId("game-undo").disabled = !view.movers.some(isPerson);
  if (view.result) say(status, view.result.text, "good");
  else referee.prompt(isPersonsTurn ? `${view.phase}.` : "the computer is thinking\u2026");
  table().show(view, isPersonsTurn, about.colours[view.to_move]);
}

function movesText() {
  const moves = view.moves.map((move, index) => `P${view.movers[index] + 1}\u00a0${table().brief(move)}`);
  return moves.length ? `Moves: ${moves.join(", ")}` : "";
}

function playerBadge(game, player) {
  const seat = isPerson(player) ? "Person" : `Computer, ${match.seats[player]}`;
  const name = html("span", {}, html("b", {}, `Player ${player + 1}`), html("small", {}, seat));
  const badge = html("li", { "aria-current": player === view.to_move }, name);
  if (game.keeps_score) {
    badge.style.setProperty("--player", about.colours[player]);
    badge.append(html("span", { class: "score" }, view.scores[player]));
  }
  return badge;
}
