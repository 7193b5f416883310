// Draws cells [q, r] and polyhex pieces, in the units of the server's pictures.

import { html, svg } from "../common/dom.js";

export const middle = ([q, r]) => [14 * q + 7 * r, 12 * r];

export const cellsPath = (cells) => cells.map((cell) => `M${middle(cell)}m0-8l7 4v8l-7 4-7-4v-8z`).join("");

export function drawPiece({ name, outline, colour, label, heart: [x, y] }) {
  const shape = svg("path", { d: outline, fill: colour });
  return svg("g", { class: "piece" }, svg("title", {}, name), shape, svg("text", { x, y }, label));
}

export function pieceButton({ name, label, outline, colour, frame: [left, top, width, height] }) {
  // Nearly all pieces are drawn to one scale.
  const side = Math.max(width, height, 60);
  const viewBox = [left + (width - side) / 2, top + (height - side) / 2, side, side];
  const picture = svg("svg", { viewBox, "aria-hidden": true }, svg("path", { d: outline, fill: colour }));
  return html("button", { type: "button", "aria-label": name, "aria-pressed": false }, picture, label);
}
