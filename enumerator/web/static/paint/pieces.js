// Lets a person choose pieces, singly or an order at a time.

import { pieceButton } from "../boards/honeycomb.js";
import { byId, html } from "../common/dom.js";

const ORDER_NAMES = ["Monohex", "Dihex", "Trihexes", "Tetrahexes", "Pentahexes", "Hexahexes"];

export class PieceChooser {
  chosen = [];

  /** `onChange(names)` is told of the whole choice, and is to `show` it. */
  constructor(pieces, onChange) {
    this.onChange = onChange;
    this.groups = ORDER_NAMES.map((title, index) =>
      this.makeGroup(
        title,
        pieces.filter(({ order }) => order === index + 1),
      ),
    );
  }

  makeGroup(title, pieces) {
    const buttons = pieces.map((piece) =>
      Object.assign(pieceButton(piece), { onclick: () => this.choose([piece], !this.chosen.includes(piece.name)) }),
    );
    const all = html("input", { type: "checkbox", "aria-label": `All ${title.toLowerCase()}` });
    all.onchange = () => this.choose(pieces, all.checked);
    const count = html("span", { class: "small" });
    const details = html(
      "details",
      {},
      html("summary", {}, title, count),
      html("div", { class: "pieces" }, ...buttons),
    );
    details.open = title === "Tetrahexes";
    byId("orders").append(html("div", { class: "order" }, all, details));
    return { pieces, buttons, all, count };
  }

  choose(pieces, isChosen) {
    const names = pieces.map(({ name }) => name);
    this.onChange([...this.chosen.filter((name) => !names.includes(name)), ...(isChosen ? names : [])]);
  }

  /** Gives the area of the chosen pieces. */
  show(chosen) {
    this.chosen = chosen;
    let area = 0;
    for (const { pieces, buttons, all, count } of this.groups) {
      const taken = pieces.filter(({ name }) => chosen.includes(name)).length;
      for (const button of buttons) button.ariaPressed = chosen.includes(button.ariaLabel);
      all.checked = taken === pieces.length;
      all.indeterminate = taken > 0 && !all.checked;
      count.textContent = ` ${taken} of ${pieces.length}`;
      area += taken * pieces[0].order;
    }
    return area;
  }
}
