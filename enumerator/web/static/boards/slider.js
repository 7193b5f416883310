// Lets a person pick one of the offered slides, by click, drag or keyboard.

import { capitalised, onKeys, pointerAt, svg } from "../common/dom.js";
import { Box } from "./box.js";
import { along, distance, least, minus, plus, stepsNearest } from "./plane.js";

// In the picture's units: less than this is a click.
const LEAST_DRAG = 1.5;

export class Slider extends Box {
  slides = [];
  held = null;
  drag = null;
  // The placement to which the pointer last sent a half.
  arrived = null;

  /** `onPick(slide, steps)` is told how many steps along its route the half has been dragged. */
  constructor(picture, onPick, onStuck) {
    super(picture);
    this.onPick = onPick;
    picture.addEventListener("pointerdown", (event) => this.press(event));
    picture.addEventListener("pointermove", (event) => this.pull(event));
    picture.addEventListener("pointerup", (event) => this.release(event));
    picture.addEventListener("pointercancel", () => this.dropBack());
    // Chromium ignores touch-action inside an SVG, and only a movable half should stop the page scrolling.
    picture.addEventListener("touchstart", (event) => this.drag && event.preventDefault(), { passive: false });
    // A screen reader clicks without a pointer.
    picture.addEventListener("click", (event) => event.detail === 0 && this.activate(event.target));
    picture.addEventListener("click", (event) => {
      const half = this.halfOf(event.target);
      if (half && half.at !== this.arrived && !this.slidesOf(half.at).length) onStuck(half);
    });
    const [back, forth] = [() => this.cycle(-1), () => this.cycle(1)];
    const activate = (event) => this.activate(event.target);
    onKeys(picture.closest(".stage"), { ArrowLeft: back, ArrowUp: back, ArrowRight: forth, ArrowDown: forth });
    onKeys(picture, { Enter: activate, " ": activate, Escape: () => this.letGo() });
  }

  offer(slides, frozen = []) {
    const hadFocus = this.picture.contains(document.activeElement);
    // Focus would be lost with an element that goes or can no longer take it.
    if (hadFocus) this.picture.focus({ preventScroll: true });
    this.slides = slides;
    this.drag = null;
    this.hold(null);
    for (const { at, element, name, place } of this.halves.values()) {
      const canMove = this.slidesOf(at).length > 0;
      element.classList.toggle("movable", canMove);
      element.classList.toggle("frozen", frozen.includes(at));
      element.role = canMove ? "button" : "img";
      element.ariaLabel = `${capitalised(name)} at ${place}${frozen.includes(at) ? ", frozen" : ""}`;
      if (canMove) element.setAttribute("tabindex", 0);
      else element.removeAttribute("tabindex");
    }
    if (hadFocus && this.usesKeys) this.choices()[0]?.focus({ preventScroll: true });
  }

  slidesOf(at) {
    return this.slides.filter((slide) => slide.from === at);
  }

  halfOf(target) {
    return [...this.halves.values()].find(({ element }) => element.contains(target));
  }

  /** Shows where the half at a placement can go; null lets go. */
  hold(at) {
    this.held = at;
    for (const half of this.halves.values()) half.element.classList.toggle("held", half.at === at);
    const slides = this.slidesOf(at);
    this.under.replaceChildren(...slides.map((slide) => this.ghost(slide)));
    this.over.replaceChildren(
      ...slides.map(({ from, route, place }) => {
        const [cx, cy] = this.middle(from, route.at(-1));
        const button = { role: "button", tabindex: 0, "aria-label": `Slide to ${place}` };
        return svg("circle", { cx, cy, r: 1.5, class: "target", ...button });
      }),
    );
  }

  mark(slides) {
    if (this.held !== null) this.letGo();
    super.mark(slides);
  }

  letGo() {
    if (this.over.contains(document.activeElement)) this.halves.get(this.held)?.element.focus();
    this.hold(null);
  }

  pick(slide, steps = 0) {
    this.offer([]);
    this.arrived = this.usesKeys ? null : slide.to;
    this.onPick(slide, steps);
  }

  /** A half with only one place to go goes there at once. */
  take(at) {
    const slides = this.slidesOf(at);
    if (slides.length === 1) this.pick(slides[0]);
    else this.hold(slides.length ? at : null);
  }

  choices() {
    if (this.held !== null) return [...this.over.children];
    const inReadingOrder = (a, b) => this.middle(a)[1] - this.middle(b)[1] || this.middle(a)[0] - this.middle(b)[0];
    const movable = [...new Set(this.slides.map((slide) => slide.from))];
    return movable.sort(inReadingOrder).map((at) => this.halves.get(at).element);
  }

  cycle(step) {
    this.usesKeys = true;
    const choices = this.choices();
    choices.at((choices.indexOf(document.activeElement) + step) % choices.length)?.focus();
  }

  activate(target) {
    this.usesKeys = true;
    if (target.matches(".target")) return this.pick(this.slidesOf(this.held)[this.choices().indexOf(target)]);
    this.take(this.halfOf(target)?.at);
    if (this.held !== null) this.choices()[0].focus();
  }

  press(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    this.usesKeys = false;
    const [point, half] = [pointerAt(this.picture, event), this.halfOf(event.target)];
    if (this.held !== null && event.target.matches(".target, .ghost")) {
      const end = (slide) => this.middle(slide.from, slide.route.at(-1));
      this.pick(least(this.slidesOf(this.held), (slide) => distance(end(slide), point)));
    } else if (half && this.slidesOf(half.at).length) {
      this.drag = { half, grip: point, wasHeld: this.held === half.at, route: null, steps: 0 };
      this.hold(half.at);
      this.picture.setPointerCapture(event.pointerId);
    } else if (this.held !== null) this.hold(null);
  }

  /** Where the dragged half would be, if nothing stood in its way. */
  wanted(event) {
    return plus(this.drag.half.point, minus(pointerAt(this.picture, event), this.drag.grip));
  }

  /** The half keeps to its routes, as near to the pointer as they come. */
  pull(event) {
    if (!this.drag || !event.isPrimary) return;
    const [{ half }, wanted] = [this.drag, this.wanted(event)];
    if (!this.drag.route && distance(wanted, half.point) < LEAST_DRAG) return;
    const stops = this.slidesOf(half.at).map(({ route }) => ({ route, steps: stepsNearest(route, wanted) }));
    const stop = least(stops, ({ route, steps }) => distance(along(route, steps), wanted));
    Object.assign(this.drag, stop);
    this.put(half.at, along(stop.route, stop.steps));
  }

  release(event) {
    if (!this.drag || !event.isPrimary) return;
    const [{ half, route, steps, wasHeld }, wanted] = [this.drag, this.wanted(event)];
    if (!route) {
      this.drag = null;
      if (wasHeld) this.hold(null);
      // Someone who clicks a half and then where it should go finds it there already, and means no more.
      else if (half.at !== this.arrived) this.take(half.at);
      return;
    }
    const slide = least(this.slidesOf(half.at), (slide) => distance(slide.route.at(-1), wanted));
    if (distance(half.point, wanted) < distance(slide.route.at(-1), wanted)) this.dropBack();
    else this.pick(slide, stepsNearest(slide.route, along(route, steps)));
  }

  dropBack() {
    if (this.drag) this.put(this.drag.half.at, this.drag.half.point);
    this.drag = null;
    this.hold(null);
  }
}
