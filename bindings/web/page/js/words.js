// Names and numbers as the page says them.

/** @type {Record<string, string>} */
const TITLES = {
  "knights-tour": "Knight’s tour",
  toggle: "Toggle (Lights Out)",
  gf2: "GF(2)",
  sat: "SAT",
  sas: "Planning task",
  flatzinc: "FlatZinc",
};

/** @param {string} puzzle */
export const title = (puzzle) =>
  TITLES[puzzle] ?? puzzle[0].toUpperCase() + puzzle.slice(1).replaceAll("-", " ");

/** What a puzzle's objective is called.
 * @param {string} puzzle */
export const measure = (puzzle) => ({ fillit: "a side", "exact-cover": "a cost" })[puzzle] ?? "an objective";

/** @param {string | number} whole */
export const grouped = (whole) => BigInt(whole).toLocaleString("en");

/** @param {string | number} whole @param {string} noun */
export const counted = (whole, noun) => `${grouped(whole)} ${noun}${String(whole) === "1" ? "" : "s"}`;

/** @param {number} seconds */
export const duration = (seconds) =>
  seconds < 1 ? `${(1000 * seconds).toFixed(1)} ms` : `${seconds.toFixed(1)} s`;

/** The first sentence, without the marks around code.
 * @param {string} rules */
export const sentence = (rules) =>
  rules
    .replaceAll("`", "")
    .replaceAll("\n", " ")
    .split(/(?<=\.) (?=[A-Z])/)[0];
