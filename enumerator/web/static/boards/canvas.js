// A honeycomb whose cells a person paints, by pointer or keyboard.

import { onKeys, pointerAt, say, svg } from "../common/dom.js";
import { cellsPath, drawPiece, middle } from "./honeycomb.js";
import { distance, least, mean } from "./plane.js";

// The grid has so many rows above and below its middle one, and as many columns to each side.
const REACH = { least: 4, most: 14 };
const CELL_RADIUS = 8;

const columnOf = ([q, r]) => q + Math.floor(r / 2);
const cellAt = (column, r) => [column - Math.floor(r / 2), r];
const reachOf = (cell) => Math.max(Math.abs(columnOf(cell)), Math.abs(cell[1]));

/** The cells moved to the middle of the grid, and a reach that leaves room round them. */
export function centred(cells) {
  const [dq, dr] = mean(cells).map(Math.round);
  const moved = cells.map(([q, r]) => [q - dq, r - dr]);
  return { cells: moved, reach: Math.max(...moved.map(reachOf)) + 2 };
}

export class Canvas {
  painted = new Map();
  cursor = [0, 0];
  stroke = null;

  /** `onChange(isSameStroke)` follows each change to the painted cells. `speaker` tells where the cursor is. */
  constructor(picture, onChange, speaker) {
    Object.assign(this, { picture, onChange, speaker, tiling: svg("g") });
    for (const layer of ["grid", "region", "marked", "cursor"]) this[`${layer}Path`] = svg("path", { class: layer });
    picture.append(this.gridPath, this.regionPath, this.tiling, this.markedPath, this.cursorPath);
    picture.addEventListener("click", (event) => this.isTap && this.toggle(this.cellUnder(pointerAt(picture, event))));
    picture.addEventListener("pointerdown", (event) => this.press(event));
    picture.addEventListener("pointermove", (event) => this.stroke && this.brush(pointerAt(picture, event)));
    picture.addEventListener("lostpointercapture", () => (this.stroke = null));
    const toggle = () => {
      this.toggle(this.cursor);
      this.moveCursor(0, 0);
    };
    onKeys(picture, {
      ArrowLeft: () => this.moveCursor(-1, 0),
      ArrowRight: () => this.moveCursor(1, 0),
      ArrowUp: () => this.moveCursor(0, -1),
      ArrowDown: () => this.moveCursor(0, 1),
      Enter: toggle,
      " ": toggle,
    });
  }

  cells() {
    return [...this.painted.values()];
  }

  /** Shows just these cells, on a grid of at least this reach. */
  show(cells, reach) {
    this.painted = new Map(cells.map((cell) => [`${cell}`, cell]));
    this.regionPath.setAttribute("d", cellsPath(cells));
    this.resize(reach);
  }

  /** The grid never shrinks past a painted cell. */
  resize(reach) {
    this.reach = Math.max(REACH.least, Math.min(reach, REACH.most), ...this.cells().map(reachOf));
    const steps = Array.from({ length: 2 * this.reach + 1 }, (_, index) => index - this.reach);
    this.grid = steps.flatMap((r) => steps.map((column) => cellAt(column, r)));
    this.gridPath.setAttribute("d", cellsPath(this.grid));
    const [x, y] = [14 * this.reach + 8, 12 * this.reach + 9];
    this.picture.setAttribute("viewBox", [-x, -y, 2 * x + 7, 2 * y]);
    this.cursor = [0, 0];
    this.cursorPath.setAttribute("d", cellsPath([this.cursor]));
  }

  showAnswer(pieces, markedCell) {
    this.tiling.replaceChildren(...pieces.map(drawPiece));
    this.markedPath.setAttribute("d", cellsPath(markedCell ? [markedCell] : []));
  }

  paint(cell, isOn, isSameStroke = false) {
    if (this.painted.has(`${cell}`) === isOn) return;
    if (isOn) this.painted.set(`${cell}`, cell);
    else this.painted.delete(`${cell}`);
    this.regionPath.setAttribute("d", cellsPath(this.cells()));
    this.onChange(isSameStroke);
  }

  toggle(cell) {
    if (cell) this.paint(cell, !this.painted.has(`${cell}`));
  }

  cellUnder(point) {
    const cell = least(this.grid, (cell) => distance(middle(cell), point));
    return distance(middle(cell), point) <= CELL_RADIUS ? cell : null;
  }

  /** A stroke that begins on a painted cell rubs out. A finger may mean to scroll, so it paints by tapping. */
  press(event) {
    this.isTap = event.pointerType !== "mouse" && !this.picture.classList.contains("brushed");
    const point = pointerAt(this.picture, event);
    const cell = this.cellUnder(point);
    if (event.button !== 0 || !cell || this.isTap) return;
    this.stroke = { isOn: !this.painted.has(`${cell}`), last: point };
    this.picture.setPointerCapture(event.pointerId);
    this.paint(cell, this.stroke.isOn);
  }

  /** A quick pointer skips cells, so paint all the way from where it last was. */
  brush(point) {
    const { isOn, last } = this.stroke;
    const dabs = Math.ceil(distance(last, point) / 5);
    for (let dab = 1; dab <= dabs; dab++) {
      const cell = this.cellUnder(last.map((from, axis) => from + ((point[axis] - from) * dab) / dabs));
      if (cell) this.paint(cell, isOn, true);
    }
    this.stroke.last = point;
  }

  moveCursor(columns, rows) {
    const cell = cellAt(columnOf(this.cursor) + columns, this.cursor[1] + rows);
    if (reachOf(cell) <= this.reach) this.cursor = cell;
    this.cursorPath.setAttribute("d", cellsPath([this.cursor]));
    const [row, column] = [this.cursor[1], columnOf(this.cursor)].map((index) => index + this.reach + 1);
    say(this.speaker, `Row ${row}, column ${column}, ${this.painted.has(`${this.cursor}`) ? "painted" : "empty"}`);
  }
}
