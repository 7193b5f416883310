// A honeycomb whose cells a person paints, by pointer or keyboard.

import { onKeys, pointerAt, svg } from "./dom.js";
import { cellsPath, drawPiece, middle } from "./honeycomb.js";
import { distance, least, mean } from "./plane.js";

// The grid has so many rows above and below its middle one, and as many columns to each side.
const REACH = { least: 4, most: 14 };
const CELL_RADIUS = 8;

const columnOf = ([q, r]) => q + Math.floor(r / 2);
const cellAt = (column, r) => [column - Math.floor(r / 2), r];
const reachOf = (cell) => Math.max(Math.abs(columnOf(cell)), Math.abs(cell[1]));

export class Canvas {
  painted = new Map();
  cursor = [0, 0];
  stroke = null;

  /** `onChange()` follows each change to the painted cells, and `onCursor(words)` each key. */
  constructor(picture, onChange, onCursor) {
    Object.assign(this, { picture, onChange, onCursor, tiling: svg("g") });
    for (const layer of ["grid", "region", "cursor"]) this[`${layer}Path`] = svg("path", { class: layer });
    picture.append(this.gridPath, this.regionPath, this.tiling, this.cursorPath);
    picture.addEventListener("pointerdown", (event) => this.press(event));
    picture.addEventListener("pointermove", (event) => this.stroke && this.brush(pointerAt(picture, event)));
    picture.addEventListener("lostpointercapture", () => (this.stroke = null));
    const toggle = () => this.toggleAtCursor();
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

  /** Paints just these cells, in the middle of a grid that fits them. */
  load(cells) {
    const [dq, dr] = cells.length ? mean(cells).map(Math.round) : [0, 0];
    const centred = cells.map(([q, r]) => [q - dq, r - dr]);
    this.painted = new Map(centred.map((cell) => [`${cell}`, cell]));
    if (cells.length) this.resize(Math.max(...centred.map(reachOf)) + 2);
    this.changed();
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

  showTiling(pieces) {
    this.tiling.replaceChildren(...pieces.map(drawPiece));
  }

  changed() {
    this.regionPath.setAttribute("d", cellsPath(this.cells()));
    this.onChange();
  }

  paint(cell, isOn) {
    if (this.painted.has(`${cell}`) === isOn) return;
    if (isOn) this.painted.set(`${cell}`, cell);
    else this.painted.delete(`${cell}`);
    this.changed();
  }

  cellUnder(point) {
    const cell = least(this.grid, (cell) => distance(middle(cell), point));
    return distance(middle(cell), point) <= CELL_RADIUS ? cell : null;
  }

  /** A stroke that begins on a painted cell rubs out. */
  press(event) {
    const point = pointerAt(this.picture, event);
    const cell = this.cellUnder(point);
    if (event.button !== 0 || !cell) return;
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
      if (cell) this.paint(cell, isOn);
    }
    this.stroke.last = point;
  }

  moveCursor(columns, rows) {
    const cell = cellAt(columnOf(this.cursor) + columns, this.cursor[1] + rows);
    if (reachOf(cell) <= this.reach) this.cursor = cell;
    this.cursorPath.setAttribute("d", cellsPath([this.cursor]));
    const [row, column] = [this.cursor[1], columnOf(this.cursor)].map((index) => index + this.reach + 1);
    this.onCursor(`Row ${row}, column ${column}, ${this.painted.has(`${this.cursor}`) ? "painted" : "empty"}`);
  }

  toggleAtCursor() {
    this.paint(this.cursor, !this.painted.has(`${this.cursor}`));
    this.moveCursor(0, 0);
  }
}
