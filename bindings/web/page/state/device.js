// What is kept on the device: the history, and the last state of each puzzle.
//
// Many states share a text, so each is stored once under a name of its own, which a link can hold too.

import { get, getMany, promisifyRequest, createStore } from "idb-keyval";

import { BLANK } from "./state.js";

/** @import {History} from "./history.js" */
/** @import {State} from "./state.js" */
/** @typedef {{states: State[], at: number}} Stored A history in which each text is its name. */

const store = createStore("puzzle-engine", "states");
const TEXTS = IDBKeyRange.bound("text:", "text;");
const LAST_STATES = IDBKeyRange.bound("last:", "last;");

/** @type {Map<string, string>} */
const names = new Map();

/** @param {string} text */
export function nameOf(text) {
  const name = names.get(text) ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  names.set(text, name);
  return name;
}

/** @param {string} name @returns {Promise<string | undefined>} */
export async function textNamed(name) {
  const text = [...names].find((own) => own[1] === name)?.[0] ?? (await get(`text:${name}`, store));
  if (text !== undefined) names.set(text, name);
  return text;
}

/** @param {State[]} stored @returns {Promise<State[]>} */
async function withTexts(stored) {
  const wanted = [...new Set(stored.map((own) => own.text))];
  const found = await getMany(
    wanted.map((name) => `text:${name}`),
    store,
  );
  const texts = new Map(wanted.map((name, at) => [name, found[at]]));
  texts.forEach((text, name) => names.set(text, name));
  return stored.map((own) => ({ ...BLANK, ...own, text: texts.get(own.text) ?? "" }));
}

/** That of the history as this tab last read or wrote it.
 * @type {number | null} */
let stamp = null;

/** The stored history, unless this tab has seen it already.
 * @returns {Promise<History | null>} */
export async function unseenHistory() {
  if ((await get("stamp", store)) === stamp) return null;
  const [stored, newest] = /** @type {[Stored | undefined, number]} */ (
    await getMany(["history", "stamp"], store)
  );
  if (!stored) return null;
  stamp = newest;
  return { states: await withTexts(stored.states), at: stored.at };
}

/** @param {string} puzzle @returns {Promise<State | undefined>} */
export async function lastState(puzzle) {
  const stored = await get(`last:${puzzle}`, store);
  return stored && (await withTexts([stored]))[0];
}

/** The puzzles that have a last state. */
export const keptPuzzles = () =>
  store("readonly", (own) => promisifyRequest(own.getAllKeys(LAST_STATES))).then((keys) =>
    keys.map((key) => String(key).slice("last:".length)),
  );

/** Writes all at once, and drops the texts that nothing has any more.
 * @param {History} history @param {State[]} lastStates */
export function save({ states, at }, lastStates) {
  const named = (/** @type {State} */ state) => ({ ...state, text: nameOf(state.text) });
  const texts = new Map([...states, ...lastStates].map(({ text }) => [`text:${nameOf(text)}`, text]));
  names.forEach((name, text) => texts.has(`text:${name}`) || names.delete(text));
  return store("readwrite", (own) => {
    stamp = Math.random();
    own.put(stamp, "stamp");
    own.put({ states: states.map(named), at }, "history");
    lastStates.forEach((state) => own.put(named(state), `last:${state.puzzle}`));
    const [last, present] = [own.getAll(LAST_STATES), own.getAllKeys(TEXTS)];
    present.onsuccess = () => {
      const [stored, used] = [
        new Set(present.result),
        new Set(last.result.map(({ text }) => `text:${text}`)),
      ];
      texts.forEach((text, key) => stored.has(key) || own.put(text, key));
      stored.forEach((key) => texts.has(String(key)) || used.has(String(key)) || own.delete(key));
    };
    return promisifyRequest(own.transaction);
  });
}

/** Whether the state that is set aside is in this tab's history. Another tab's must stay. */
let holdsAside = false;

/** Closing the page cuts a write short, but not this, which is done at once.
 * @param {State} state */
export function setAside(state) {
  try {
    localStorage.setItem("unsaved", JSON.stringify(state));
    holdsAside = true;
  } catch {
    // The state is too large for it, or the browser keeps nothing.
  }
}

/** @returns {State | null} */
export function stateSetAside() {
  const state = JSON.parse(localStorage.getItem("unsaved") ?? "null");
  holdsAside = state !== null;
  return state;
}

export function dropAside() {
  if (holdsAside) localStorage.removeItem("unsaved");
  holdsAside = false;
}
