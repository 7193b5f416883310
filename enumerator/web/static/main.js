// Shows the tab that the address names: #TAB, or #TAB/DETAIL.

import * as booklet from "./booklet.js";
import { byId } from "./dom.js";
import * as games from "./games.js";
import * as ninehex from "./ninehex.js";
import * as paint from "./paint.js";
import { attempt, dismissTrouble } from "./server.js";

const TABS = new Map(Object.entries({ ninehex, booklet, paint, games }));
const started = new Map();

function addressed() {
  const [name, ...detail] = location.hash.slice(1).split("/");
  if (!TABS.has(name)) return ["ninehex", ""];
  try {
    return [name, decodeURIComponent(detail.join("/"))];
  } catch {
    return [name, detail.join("/")];
  }
}

async function route() {
  const [name, detail] = addressed();
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.hash === `#${name}`;
    link.ariaCurrent = isCurrent ? "page" : null;
    byId(link.hash.slice(1)).hidden = !isCurrent;
    if (isCurrent) document.title = `${link.textContent} - hexhaust`;
  }
  document.querySelector("dialog[open]")?.close();
  if (!started.has(name)) started.set(name, attempt(TABS.get(name).start));
  if (await started.get(name)) await attempt(() => TABS.get(name).open?.(detail));
  else started.delete(name);
}

// A message about a refusal lasts until the next thing that the person does.
for (const action of ["click", "submit", "change"]) addEventListener(action, dismissTrouble, true);
addEventListener("hashchange", route);
route();
