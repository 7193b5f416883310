// The table for HEXAGONS: builds a turn out of one slide or two, from those that the server allows.

import { byId } from "./dom.js";
import { Slider } from "./slider.js";

export class HexagonsTable {
  help =
    "Halves with a heavy edge can move, and those with a dotted edge are frozen. Drag or click one, or " +
    "use the arrow keys and Enter. To stop after one move, press End turn.";

  // The slides of this turn that the box already shows.
  made = [];

  constructor(referee) {
    this.referee = referee;
    this.slider = new Slider(byId("game-board"), (slide, steps) => referee.queue(() => this.pick(slide, steps)));
    byId("end-turn").onclick = () => this.endTurn();
  }

  reveal(isShown) {
    byId("sliding").hidden = byId("end-turn").hidden = !isShown;
  }

  show(view, isPersonsTurn) {
    this.view = view;
    this.made = [];
    this.slider.draw(view.board);
    this.slider.offer(isPersonsTurn ? view.turns : [], view.frozen);
    byId("end-turn").disabled = true;
  }

  lock() {
    this.slider.offer([], this.view.frozen);
    byId("end-turn").disabled = true;
  }

  isMidTurn() {
    return this.made.length > 0;
  }

  brief(move) {
    return move;
  }

  async pick(slide, steps) {
    if (!(this.made[0]?.seconds ?? this.view.turns).includes(slide)) return;
    this.lock();
    byId("hints").replaceChildren();
    this.made.push(slide);
    await this.slider.slide(slide, steps);
    if (!slide.seconds?.length) return this.endTurn();
    this.slider.offer(slide.seconds, this.view.frozen);
    byId("end-turn").disabled = !slide.may_end;
    byId("game-undo").disabled = false;
    this.referee.prompt(slide.may_end ? "move a second half, or end your turn." : "move a second half.");
  }

  endTurn() {
    this.lock();
    this.referee.play(this.made.map((slide) => slide.text).join(" "));
  }

  async animate(next) {
    for (const slide of next.last.slice(this.made.length)) await this.slider.slide(slide);
  }

  showHint(hint) {
    this.slider.mark(hint.slides);
  }
}
