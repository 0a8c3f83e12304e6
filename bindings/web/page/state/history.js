// The one history of all that was done. Each entry is a whole state.

import { BLANK } from "./state.js";

/** @import {State} from "./state.js" */
/** @typedef {{states: State[], at: number, tag?: string}} History */

const MOST_STATES = 2000;
/** The characters of all the different texts. The last few states stay whatever their size. */
const MOST_CHARACTERS = 50_000_000;
const FEWEST_STATES = 3;

/** @type {History} */
export const EMPTY = { states: [], at: -1 };

/** @param {History} history */
export const present = ({ states, at }) => states[at] ?? BLANK;

/** Changes the present without a step that could be undone.
 * @param {History} history @param {State} state @returns {History} */
export const amended = (history, state) => ({
  ...history,
  states: history.states.map((own, at) => (at === history.at ? state : own)),
});

/** Steps of the same `tag` in a row are one step.
 * @param {History} history @param {State} state @param {string} [tag] @returns {History} */
export function advanced(history, state, tag) {
  const isJoined = tag !== undefined && tag === history.tag;
  const all = [...history.states.slice(0, history.at + (isJoined ? 0 : 1)), state].slice(-MOST_STATES);
  let [first, characters] = [all.length - 1, 0];
  for (; first > 0; first--) {
    characters += all[first - 1].text === all[first].text ? 0 : all[first - 1].text.length;
    if (characters > MOST_CHARACTERS && all.length - first >= FEWEST_STATES) break;
  }
  return { states: all.slice(first), at: all.length - first - 1, tag };
}

/** @param {History} history @param {number} steps @returns {History} */
export const moved = ({ states, at }, steps) => ({ states, at: states[at + steps] ? at + steps : at });

/** The history that another tab has stored, and then the steps of this one from the place `since`.
 * @param {History} other @param {History} history @param {number} since @returns {History} */
export function merged(other, { states, at }, since) {
  const first = Math.max(0, Math.min(at, since));
  return { states: [...other.states, ...states.slice(first)], at: other.states.length + at - first };
}
