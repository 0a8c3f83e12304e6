// What the page shows lives in its address, so a link holds it and a reload loses nothing.

/**
 * @typedef {object} State
 * @property {string | null} text The puzzle as it was typed, or none for the gallery.
 * @property {string | null} name That of the file which it came from, whose ending tells its format.
 * @property {string | null} format
 * @property {number} index Which puzzle of the text.
 * @property {string} view What is done with it: solve, unique, count, play or compare.
 * @property {number[]} spots The choices of a game.
 * @property {number} step How many moves of a solution have been stepped through.
 * @property {boolean} isTyped Whether it is edited as text, even if it could be by touch.
 */

/** A longer text is kept in the tab's own storage, as an address that long may be cut. */
const LONGEST_LINK = 60_000;

/** @returns {State} */
export function restore() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const isSpot = (/** @type {number} */ spot) => Number.isInteger(spot) && spot >= 0 && spot < 2 ** 31;
  return {
    text: fields.has("kept") ? (sessionStorage.getItem("text") ?? "") : fields.get("text"),
    name: fields.get("name"),
    step: [Number(fields.get("step"))].find(isSpot) ?? 0,
    format: fields.get("format"),
    index: [Number(fields.get("index"))].find(isSpot) ?? 0,
    view: fields.get("view") ?? "",
    spots: (fields.get("spots")?.split(".") ?? []).map(Number).filter(isSpot),
    isTyped: fields.has("typed"),
  };
}

/** @param {Partial<State>} state */
export const fitsInLink = ({ text }) => (text?.length ?? 0) <= LONGEST_LINK;

/** @param {Partial<State>} state */
export function link(state) {
  const { text, name, step, format, index, view, spots, isTyped } = state;
  const fields = Object.entries({
    name,
    step,
    format,
    index,
    view,
    spots: spots?.join("."),
    typed: isTyped,
  }).filter(([, value]) => value);
  const puzzle = fitsInLink(state) ? ["text", text ?? ""] : ["kept", "here"];
  return `#${new URLSearchParams([...fields.map(([name, value]) => [name, String(value)]), puzzle])}`;
}

/** Says whether a reload will find it.
 * @param {State} state */
export function keep(state) {
  try {
    history.replaceState(null, "", link(state));
    if (!fitsInLink(state)) {
      sessionStorage.removeItem("text");
      sessionStorage.setItem("text", state.text ?? "");
    }
    return true;
  } catch {
    return false;
  }
}
