// The table for a game that has only words to show: a button for each legal move.

import { byId, html } from "./dom.js";

export class ListingTable {
  help = "Press a move to play it.";

  constructor(referee) {
    this.referee = referee;
  }

  reveal(isShown) {
    byId("listing").hidden = !isShown;
  }

  show(view, isPersonsTurn) {
    const button = (move) => Object.assign(html("button", {}, move), { onclick: () => this.play(move) });
    byId("scene").textContent = view.text;
    byId("legal").replaceChildren(...(isPersonsTurn ? view.legal.map(button) : []));
  }

  play(move) {
    this.lock();
    this.referee.play(move);
  }

  lock() {
    byId("legal").replaceChildren();
  }

  isMidTurn() {
    return false;
  }

  brief(move) {
    return move;
  }

  animate() {}

  showHint() {}
}
