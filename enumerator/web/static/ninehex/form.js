// The forms that choose a Nine-Hex start: typed, or at random.

import { byId, counted, html, onSubmit } from "../common/dom.js";

const [arrangement, removed, length] = ["arrangement", "removed", "length"].map(byId);

// Whether the page, and not the person, chose what Remove shows. If so, it goes when they type.
let isRemovalOurs = false;

/** Each callback is given the form that was sent, and its values. */
export function startForms(onTyped, onRandom) {
  removed.append(...Array.from("123456789", (number) => html("option", {}, number)));
  removed.onchange = () => (isRemovalOurs = false);
  arrangement.oninput = () => isRemovalOurs && (removed.value = "");
  onSubmit(arrangement.form, () => onTyped(arrangement.form, arrangement.value, removed.value));
  onSubmit(length.form, () => onRandom(length.form, length.value));
}

export function offerLengths(lengths) {
  length.replaceChildren(
    length.firstChild,
    ...lengths.map((value) => html("option", { value }, counted(value, "move"))),
  );
}

export function fillIn(digits, hexagon) {
  [arrangement.value, removed.value, isRemovalOurs] = [digits ?? "", hexagon, true];
}
