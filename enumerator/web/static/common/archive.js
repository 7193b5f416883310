// Keeps a tab's work in the browser, with a menu of earlier work. Each piece of work has a key of its own,
// so that nothing new overwrites it, in this window or another.

import { html } from "./dom.js";

const MOST_KEPT = 30;

function read(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key)) ?? undefined;
  } catch {
    return undefined;
  }
}

export class Archive {
  /** `onChoose(entry)` is to show the entry's work, and `adopt` the entry if it can. */
  constructor(kind, menu, onChoose) {
    Object.assign(this, { prefix: `hexhaust ${kind} `, menu, title: menu.ariaLabel });
    menu.onchange = () => {
      const entry = this.find(menu.value);
      menu.selectedIndex = 0;
      if (entry) onChoose(entry);
    };
    addEventListener("storage", () => this.list());
    this.begin();
  }

  /** Newest first. */
  entries() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
      return keys.flatMap((key) => read("localStorage", key) ?? []).sort((a, b) => b.time - a.time);
    } catch {
      return [];
    }
  }

  find(key) {
    return [read("localStorage", key), read("sessionStorage", this.prefix)].find((entry) => key && entry?.key === key);
  }

  /** What this window showed last; in a new window, the newest. */
  current() {
    return this.find(read("sessionStorage", this.prefix)?.key) ?? this.entries()[0];
  }

  /** What is saved from now on is a new piece of work. */
  begin() {
    this.adopt({ key: `${this.prefix}${Date.now()} ${Math.random()}` });
  }

  adopt({ key, work }) {
    Object.assign(this, { key, seen: JSON.stringify(work) });
    this.list();
  }

  /** Work with no label is not worth going back to, and lasts only as long as the window. */
  save(work, label) {
    const text = JSON.stringify(work);
    const stored = JSON.stringify(read("localStorage", this.key)?.work);
    const isChangedElsewhere = stored && stored !== this.seen && stored !== text;
    if (isChangedElsewhere && text === this.seen) return;
    if (isChangedElsewhere) this.begin();
    const entry = JSON.stringify({ key: this.key, time: Date.now(), label, work });
    this.seen = text;
    try {
      const others = this.entries().filter(({ key }) => key !== this.key);
      const isSurplus = (other, index) => index >= MOST_KEPT - 1 || JSON.stringify(other.work) === text;
      for (const { key } of label ? others.filter(isSurplus) : [this]) localStorage.removeItem(key);
      if (label) localStorage.setItem(this.key, entry);
      sessionStorage.setItem(this.prefix, entry);
    } catch {
      this.title = "This browser will not keep your work";
    }
    this.list();
  }

  list() {
    const when = (time) => new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
    const earlier = this.entries().filter(({ key }) => key !== this.key);
    const options = earlier.map(({ key, label, time }) => html("option", { value: key }, `${label} (${when(time)})`));
    this.menu.replaceChildren(html("option", { hidden: "" }, this.title), ...options);
    this.menu.selectedIndex = 0;
    this.menu.disabled = !options.length;
  }
}
