// The booklet tab: a gallery of the catalogue, and one puzzle at a time in a dialog.

import { byId, counted, html, say } from "./dom.js";
import { get } from "./server.js";

const CARDS_AT_A_TIME = 30;
const VERDICTS = new Map([
  ["solvable", ["solvable", "good"]],
  ["none", ["proved impossible", "bad"]],
  ["not found", ["not found in the time", "open"]],
]);

const dialog = byId("entry");

let contents;
let matching = [];

export async function start() {
  contents = await get("booklet");
  const options = Object.entries(contents.sections).map(([value, title]) => html("option", { value }, title));
  byId("section").append(...options);
  for (const id of ["section", "search", "spoil"]) byId(id).oninput = filter;
  byId("more").onclick = () => showMore()[0].firstChild.focus();
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  dialog.onclose = () => !dialog.open && !byId("booklet").hidden && history.replaceState(null, "", "#booklet");
  filter();
}

export async function open(name) {
  if (!name) return;
  const entry = await get("booklet/entry", { name });
  const answer = html("p", { class: "status" });
  say(answer, entry.answer, VERDICTS.get(entry.status)?.[1]);
  byId("entry-name").textContent = entry.name;
  byId("entry-body").replaceChildren(
    picture(entry),
    tags(entry),
    html("p", {}, entry.task),
    answer,
    html("p", { class: "small" }, entry.note),
    html("code", { class: "command" }, `hexhaust polyhex show ${entry.name}`),
  );
  if (!byId("booklet").hidden) dialog.showModal();
}

function filter() {
  const [section, words] = [byId("section").value, byId("search").value.toLowerCase().split(/\s+/)];
  matching = contents.entries.filter((entry) => {
    const text = [entry.name, entry.note, entry.basis, VERDICTS.get(entry.status)?.[0]].join(" ").toLowerCase();
    return (!section || entry.section === section) && words.every((word) => text.includes(word));
  });
  say(byId("booklet-status"), counted(matching.length, "puzzle"));
  byId("entries").replaceChildren();
  showMore();
}

function showMore() {
  const shown = byId("entries").childElementCount;
  const cards = matching.slice(shown, shown + CARDS_AT_A_TIME).map(card);
  byId("entries").append(...cards);
  byId("more").hidden = shown + cards.length === matching.length;
  return cards;
}

function card(entry) {
  const link = { class: "card", href: `#booklet/${encodeURIComponent(entry.name)}` };
  return html("li", {}, html("a", link, picture(entry), html("b", {}, entry.name), tags(entry)));
}

function picture({ name, status }) {
  const tiled = byId("spoil").checked && status === "solvable";
  const src = `api/booklet/picture?${new URLSearchParams({ name, tiled })}`;
  return html("img", { loading: "lazy", src, alt: tiled ? "A tiling" : "The region" });
}

function tags({ basis, status }) {
  const [words, tone] = VERDICTS.get(status) ?? ["no stored answer", ""];
  const verdict = html("span", { "data-tone": tone }, words);
  return html("p", { class: "tags" }, html("span", { class: basis }, basis), verdict);
}
