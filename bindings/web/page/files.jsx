// Opening files and saving them.

import { quick } from "./engine/lanes.js";
import { UNPLAYED } from "./state/state.js";
import { change, current, inTurn, open, screen } from "./state/store.js";

/** The name of the kind file that a model asks for.
 * @param {string} text */
export const kindFileOf = (text) => text.match(/"puzzle"\s*:\s*"(?:[^"]*\/)?([^"/]*\.toml)"/)?.[1];

/** @param {File} file */
async function decoded(file) {
  const answer = await quick.ask("decode", {
    name: file.name,
    text: new Uint8Array(await file.arrayBuffer()),
  });
  return { ...answer, name: file.name.replace(/\.(gz|bz2|xz)$/i, "") };
}

/** A puzzle, a kind file, or a model together with the kind file that it names.
 * @param {File[]} files */
async function take(files) {
  const all = await Promise.all(files.map(decoded));
  const [[kind], puzzles] = [all.filter((own) => own.isKind), all.filter((own) => !own.isKind)];
  const [{ text, name }] = [...puzzles, kind];
  if (all.length > 1 && !(all.length === 2 && kind && kindFileOf(text)))
    throw new Error("Open one file at a time, or a model together with the kind file that it names.");
  const wanted = screen.value === "puzzle" && kindFileOf(current().text);
  const isWanted = puzzles.length === 0 && wanted && (wanted === name || current().kind === null);
  if (isWanted) change({ ...UNPLAYED, kind: text });
  else await open({ text, name, kind: all.length > 1 ? kind.text : null });
}

/** @param {{onOpen?: () => void}} props */
export function OpenButton({ onOpen }) {
  /** @param {HTMLInputElement} input */
  function choose(input) {
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length > 0) inTurn(() => take(files));
    onOpen?.();
  }
  return (
    <label class="button file">
      Open a file
      <input type="file" multiple onChange={({ currentTarget }) => choose(currentTarget)} />
    </label>
  );
}

/** @param {string} name @param {string} text */
export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
