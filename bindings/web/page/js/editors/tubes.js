// Colour sort: choose a colour, and tap the tubes that get it.

import { box, button, choice, counter, el, line, menu } from "../dom.js";
import { range } from "./cells.js";

/** Each with the colour of its letters. */
const SWATCHES = new Map(
  Object.entries({
    red: ["#d93636", "#fff"],
    blue: ["#2f62d9", "#fff"],
    green: ["#1d8440", "#fff"],
    yellow: ["#f5d833", "#000"],
    purple: ["#7d3cb5", "#fff"],
    orange: ["#f58c28", "#000"],
    pink: ["#f7a3c8", "#000"],
    cyan: ["#45d6eb", "#000"],
    brown: ["#87552e", "#fff"],
    grey: ["#9a9ea6", "#000"],
    lime: ["#a5e340", "#000"],
    navy: ["#1a2668", "#fff"],
    teal: ["#147d80", "#fff"],
    olive: ["#72721c", "#fff"],
  }),
);
const HIDDEN = "?";
const MOST_CAPACITY = 16;

/** @template {HTMLElement} Part @param {Part} part @param {string} colour */
function painted(part, colour) {
  [part.style.background, part.style.color] = SWATCHES.get(colour) ?? ["#d5d9e0", "#000"];
  return part;
}

/** @type {import("./index.js").Editor} */
export function tubes(model, edit, redraw) {
  /** @type {string[][]} */
  const all = model.tubes;
  const given = model.capacity ?? Math.max(1, ...all.map((tube) => tube.length));
  /** @type {number[]} */
  const sizes = Array.isArray(given) ? given : all.map(() => given);
  if (all.length + (model.extra ?? 0) > 60 || sizes.some((size) => size > MOST_CAPACITY)) return null;
  if (model.order === "top-first") all.forEach((tube) => tube.reverse());
  for (let extra = model.extra ?? 0; extra > 0; extra--) sizes.push(Math.max(...sizes)) && all.push([]);
  Object.assign(model, { order: undefined, extra: undefined });
  /** @type {string | null} None is the eraser. */
  let brush = "red";
  const colours = new Set([...SWATCHES.keys(), ...all.flat(), HIDDEN]);
  /** @type {import("./index.js").Apply} */
  const change = (make) =>
    edit(() => {
      make();
      all.forEach((tube, at) => tube.splice(sizes[at]));
      model.capacity = new Set(sizes).size === 1 ? sizes[0] : sizes;
    });

  /** @param {string[]} tube @param {number} at */
  function drawn(tube, at) {
    const paint = () => change(() => (brush === null ? tube.pop() : tube.push(brush)));
    const slots = range(sizes[at]).map((level) =>
      level < tube.length
        ? painted(el("span", {}, tube[level]), tube[level])
        : el("span", { className: "free" }),
    );
    const own = button(null, paint, {
      className: "tube",
      ariaLabel: `tube ${at + 1}, from the bottom: ${tube.join(", ") || "empty"}`,
    });
    own.append(...slots.reverse(), el("span", {}, String(at + 1)));
    return own;
  }
  const swatch = (/** @type {string} */ colour) => {
    const own = painted(
      choice(colour === HIDDEN ? "? hidden" : colour, brush === colour, () => redraw(() => (brush = colour))),
      colour,
    );
    own.classList.add("swatch");
    return own;
  };
  const add = (/** @type {number} */ size) => () => change(() => all.push([]) && sizes.push(size));
  return () => [
    line("note", "Choose a colour, and tap a tube to add it. Tubes fill from the bottom."),
    box(
      "row",
      ...[...colours].map(swatch),
      choice("Erase", brush === null, () => redraw(() => (brush = null))),
    ),
    box("tubes", ...all.map(drawn)),
    box(
      "row",
      button("Add a tube", add(Math.max(...sizes))),
      button("Add a short one", add(1)),
      button("Remove the last", () => change(() => all.pop() && sizes.pop()), { disabled: all.length < 2 }),
      button("Empty all", () => change(() => all.forEach((tube) => tube.splice(0)))),
    ),
    box(
      "row",
      counter(
        "Capacity",
        Math.max(...sizes),
        [Math.max(1, ...all.map((tube) => tube.length)), MOST_CAPACITY],
        (size) => change(() => sizes.fill(size)),
      ),
      counter(
        "Last tube",
        sizes[sizes.length - 1],
        [all[all.length - 1].length || 1, MOST_CAPACITY],
        (size) => change(() => sizes.fill(size, -1)),
      ),
      menu("Move", ["pour", "whole-run", "ball"], model.rule ?? "pour", (rule) =>
        change(() => (model.rule = rule)),
      ),
      menu("Goal", ["usual", "one-tube", "full-tubes", "explore", "reveal"], model.goal ?? "usual", (goal) =>
        change(() => (model.goal = goal === "usual" ? undefined : goal)),
      ),
    ),
  ];
}
