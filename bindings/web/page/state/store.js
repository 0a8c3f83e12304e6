// The state of the page. Every change goes through here, and so into the history, the address and the device.

import { messageOf } from "../engine/lanes.js";
import { Observable } from "../observable.js";
import { readAddress, showAddress } from "./address.js";
import {
  dropAside,
  lastState,
  nameOf,
  save,
  setAside,
  stateSetAside,
  textNamed,
  unseenHistory,
} from "./device.js";
import { EMPTY, advanced, amended, merged, moved, present } from "./history.js";
import { BLANK, LONGEST_LINKED, UNPLAYED, link, stateOf } from "./state.js";

/** @import {Rewritten, Source} from "../engine/answers.js" */
/** @import {History} from "./history.js" */
/** @import {State} from "./state.js" */

export const history = new Observable(EMPTY);
export const screen = new Observable(/** @type {"gallery" | "puzzle" | null} */ (null));
/** A passing message that belongs to no mode. */
export const notice = new Observable("");

export const current = () => present(history.value);

/** @param {State} state */
const addressOf = (state) => link(state, state.text.length > LONGEST_LINKED ? nameOf(state.text) : undefined);

/** @type {Map<string, State>} */
const unsaved = new Map();
let [isSaving, isSaved, hasFailed, savedAt] = [false, true, false, 0];

function cannotKeep() {
  if (!hasFailed)
    notice.value = "This browser keeps nothing on the device, so save your puzzle or copy its link.";
  hasFailed = true;
}

/** One write is under way at a time, and takes all that has changed before it. */
async function keep() {
  isSaved = false;
  if (isSaving) return;
  for (isSaving = true; !isSaved;) {
    const other = await unseenHistory().catch(cannotKeep);
    if (other) history.value = merged(other, history.value, savedAt);
    const states = [...unsaved.values()];
    unsaved.clear();
    [isSaved, savedAt] = [true, history.value.at];
    await save(history.value, states).catch(cannotKeep);
  }
  isSaving = false;
  dropAside();
}

addEventListener("pagehide", () => isSaving && setAside(current()));

/** @param {History} next */
function update(next) {
  history.value = next;
  const state = current();
  if (state.puzzle !== null) unsaved.set(state.puzzle, state);
  if (screen.value === "puzzle") showAddress(addressOf(state));
  keep();
}

/** A step that can be undone. Steps of the same `tag` in a row are undone together.
 * @param {Partial<State>} changes @param {string} [tag] */
export const change = (changes, tag) => update(advanced(history.value, { ...current(), ...changes }, tag));

/** A change that loses nothing, such as that of the mode.
 * @param {Partial<State>} changes */
export const amend = (changes) => update(amended(history.value, { ...current(), ...changes }));

/** The changes that take up a text which the engine has written.
 * @param {Rewritten} rewritten @returns {Partial<State>} */
export const rewriting = ({ text, kind }) => ({
  ...UNPLAYED,
  text,
  kind,
  name: current().name?.match(/^.*\.jsonl?$/i)?.[0] ?? null,
  format: null,
  settings: {},
});

let turn = Promise.resolve();

/** Runs an action once those before it have ended, however fast they come.
 * @param {() => unknown} action */
export function inTurn(action) {
  turn = turn.then(action).then(
    () => {},
    (error) => void (notice.value = messageOf(error).text),
  );
}

/** @param {number} steps */
export const travel = (steps) => inTurn(() => update(moved(history.value, steps)));

/** @type {Source} */
let source = { text: "" };

/** The same object for as long as the text is read in the same way.
 * @param {State} state */
export function sourceOf({ text, name, format, index, settings, kind }) {
  const next = { text, name, format, index, settings, kind };
  const details = (/** @type {Source} */ own) => JSON.stringify({ ...own, text: null });
  if (text !== source.text || details(next) !== details(source)) source = next;
  return source;
}

const loaded = unseenHistory()
  .then((kept) => {
    history.value = kept ?? EMPTY;
    savedAt = history.value.at;
    const unwritten = stateSetAside();
    if (unwritten) reach(unwritten);
  })
  .catch(cannotKeep);

/** Makes `state` the present, as a step unless it is that already.
 * @param {State} state */
function reach(state) {
  const isSame = history.value.at >= 0 && addressOf(state) === addressOf(current());
  update(isSame ? history.value : advanced(history.value, state));
}

/** @param {State} state */
function show(state) {
  screen.value = "puzzle";
  reach(state);
}

/** Goes to another puzzle, as a link would.
 * @param {Partial<State>} fields */
export async function open(fields) {
  await loaded;
  const state = { ...BLANK, ...fields };
  readAddress();
  window.history.pushState(null, "", addressOf(state));
  show(state);
}

/** Shows what the address says.
 * @param {(puzzle: string) => string | undefined} exampleOf */
export async function followAddress(exampleOf) {
  const [hash, fields] = [location.hash, readAddress()];
  const [puzzle, kept] = [fields.get("puzzle"), fields.get("kept")];
  if (puzzle === null && kept === null && !fields.has("text")) return void (screen.value = "gallery");
  screen.value = null;
  await loaded;
  const last =
    puzzle === null ? undefined : (unsaved.get(puzzle) ?? (await lastState(puzzle).catch(cannotKeep)));
  // Version 1 of the links kept a long text in the tab.
  const long =
    kept === "here" ? sessionStorage.getItem("text") : kept && (await textNamed(kept).catch(cannotKeep));
  if (hash !== location.hash) return;
  const text = fields.get("text") ?? long ?? (puzzle === null ? undefined : exampleOf(puzzle));
  if (last || typeof text === "string") return show(last ?? stateOf(fields, text ?? ""));
  screen.value = "gallery";
  notice.value = "That puzzle is not kept on this device.";
}
