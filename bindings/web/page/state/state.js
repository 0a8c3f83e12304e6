// All that the page shows of a puzzle, and that as a link.

/** @import {Selection} from "../engine/answers.js" */

/**
 * @typedef {object} State
 * @property {string} text The puzzle as it was typed. This and the next five fields are its `Source`.
 * @property {string | null} name
 * @property {string | null} format
 * @property {number} index
 * @property {Record<string, string>} settings
 * @property {string | null} kind
 * @property {string} view What is done with it. Entering by touch has no name.
 * @property {number[]} spots The choices of a game.
 * @property {number[][]} notes The pencil marks of a game, each as the spots of a cell and of a key.
 * @property {number[]} done The choices that a solution goes on from.
 * @property {number | null} step How far a solution has been stepped through.
 * @property {Selection} selection That of the editor. It is not in a link.
 * @property {string | null} puzzle The name that it is kept under, once the engine has said that.
 */

/** What depends on the puzzle, and so is dropped when that changes. */
export const UNPLAYED = { spots: [], notes: [], done: [], step: null };
/** How a text is read that came from no file. */
export const UNNAMED = { name: null, format: null, index: 0, settings: {} };
/** @type {State} */
export const BLANK = { text: "", ...UNNAMED, kind: null, view: "", ...UNPLAYED, selection: {}, puzzle: null };

/** An address that is longer may be cut, so a longer text is kept on the device. */
export const LONGEST_LINKED = 60_000;

/** @param {string | null} list */
const numbers = (list) =>
  (list ? list.split(".") : [])
    .map(Number)
    .filter((own) => Number.isInteger(own) && own >= 0 && own < 2 ** 31);

/** @param {URLSearchParams} fields @param {string} text @returns {State} */
export const stateOf = (fields, text) => ({
  ...BLANK,
  text,
  name: fields.get("name"),
  format: fields.get("format"),
  index: numbers(fields.get("index"))[0] ?? 0,
  settings: Object.fromEntries(new URLSearchParams(fields.get("settings") ?? "")),
  kind: fields.get("kind"),
  view: fields.get("view") ?? (fields.has("typed") ? "text" : ""),
  spots: numbers(fields.get("spots")),
  notes: (fields.get("notes")?.split("_") ?? []).map(numbers).filter((own) => own.length === 2),
  done: numbers(fields.get("done")),
  step: numbers(fields.get("step"))[0] ?? null,
});

/** The part of an address from its `#`.
 * @param {State} state @param {string} [kept] The name of its text on the device, if that is too long. */
export function link({ text, name, format, index, settings, kind, view, spots, notes, done, step }, kept) {
  const fields = Object.entries({
    name,
    format,
    index: index && String(index),
    settings: String(new URLSearchParams(settings)),
    view,
    spots: spots.join("."),
    notes: notes.map((own) => own.join(".")).join("_"),
    done: done.join("."),
    step: step?.toString(),
    kind,
  });
  const given = fields.flatMap(([key, value]) => (value ? [[key, value]] : []));
  return `#${new URLSearchParams([...given, kept ? ["kept", kept] : ["text", text]])}`;
}
