// The editors that work by touch. They only write a model: the engine judges it.

import { box, fill } from "../dom.js";
import { cards } from "./cards.js";
import { fillit } from "./fillit.js";
import { knight } from "./knight.js";
import { lights } from "./lights.js";
import { sudoku } from "./sudoku.js";
import { tubes } from "./tubes.js";

/**
 * `edit` makes a change to the model, and `redraw` one to the editor's own state. An editor gives
 * what draws it, or nothing for a model that it cannot show.
 * @typedef {(change: () => unknown) => void} Apply
 * @typedef {(model: any, edit: Apply, redraw: Apply) => (() => import("../dom.js").Child[]) | null} Editor
 */

/** @type {Map<string, Editor>} */
const EDITORS = new Map(
  Object.entries({
    "colour-sort": tubes,
    toggle: lights,
    fillit,
    "knights-tour": knight,
    set: cards,
    sudoku,
  }),
);
/** A longer model has more than anyone would tap. */
const LONGEST_MODEL = 50_000;

/** A field a line, and a line for each part of a field that has lists.
 * @param {object} model */
function written(model) {
  const value = (/** @type {unknown} */ own) =>
    Array.isArray(own) && own.length > 0 && JSON.stringify(own).length > 60
      ? `[\n    ${own.map((part) => JSON.stringify(part)).join(",\n    ")}\n  ]`
      : JSON.stringify(own);
  const fields = Object.entries(model).filter(([, own]) => own !== undefined);
  return `{\n${fields.map(([name, own]) => `  ${JSON.stringify(name)}: ${value(own)}`).join(",\n")}\n}\n`;
}

/** @param {string} text @param {(text: string) => void} changed */
export function touchEditor(text, changed) {
  const element = box("stack");
  /** @type {Apply} */
  const redraw = (change) => {
    change();
    fill(element, ...(draw?.() ?? []));
  };
  /** @type {ReturnType<Editor> | undefined} */
  let draw;
  try {
    const model = text.length <= LONGEST_MODEL && JSON.parse(text);
    /** @type {Apply} */
    const edit = (change) => {
      redraw(change);
      changed(written(model));
    };
    draw = EDITORS.get(model.puzzle)?.(model, edit, redraw);
    redraw(() => {});
  } catch {
    // A draft that is no such model is edited as text, where its fault has a place.
    return null;
  }
  return draw ? element : null;
}
