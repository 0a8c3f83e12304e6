// The first screen: every puzzle with its picture and its rules.

import { box, el, fill, line, picture } from "./dom.js";
import { quick } from "./engine.js";
import { link } from "./store.js";
import { sentence, title } from "./words.js";

/** @typedef {{name: string, rules: string, examples: string[], formats: string[]}} Puzzle */

/** @type {Map<string, Promise<{model: string, svg: string | null}>>} */
const examples = new Map();

/** @param {string} name */
export function example(name) {
  const known = examples.get(name) ?? quick.ask("example", { name });
  examples.set(name, known);
  return known;
}

/** @param {Puzzle} puzzle */
function card({ name, rules }) {
  const thumb = box("thumb");
  const anchor = el(
    "a",
    { className: "card" },
    thumb,
    el("h2", {}, title(name)),
    line("note", sentence(rules)),
  );
  example(name).then(({ model, svg }) => {
    anchor.href = link({ text: model });
    fill(
      thumb,
      svg ? picture(svg, "") : el("img", { className: "picture", alt: "", src: `pictures/${name}.svg` }),
    );
  });
  return anchor;
}

/** @param {Puzzle[]} puzzles */
export function gallery(puzzles) {
  document.title = "Puzzle engine";
  const paste = el("a", { href: link({ text: "" }) }, "paste one as text");
  return box(
    "",
    el("h1", {}, "Stuck on a puzzle?"),
    line(
      "lead",
      "Choose one and enter your own, or ",
      paste,
      ". You get the best answer, or the reason why there is none.",
    ),
    box("gallery", ...puzzles.map(card)),
  );
}
