// Shows the gallery or a puzzle, as the address says.

import { fill, problem } from "./dom.js";
import { quick, solver } from "./engine.js";
import { gallery } from "./gallery.js";
import { PuzzlePage } from "./puzzle.js";
import { restore } from "./store.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const chooser = /** @type {HTMLInputElement} */ (document.querySelector("#file"));
const catalogue = quick.ask("catalogue");
/** @type {PuzzlePage | null} */
let page = null;

/** A file in UTF-8 can be edited as it is. Any other is left for the engine to unpack and decode.
 * @param {ArrayBuffer} bytes */
function plainText(bytes) {
  const text = new TextDecoder().decode(bytes);
  return text.includes("\ufffd") || text.includes("\0") ? null : text;
}

/** @param {File} [file] */
async function show(file) {
  try {
    const [{ puzzles }, bytes] = await Promise.all([catalogue, file?.arrayBuffer()]);
    page?.close();
    solver.stop();
    if (file) history.pushState(null, "", "#text=");
    const state = restore();
    const text = bytes && plainText(bytes);
    if (file && text) Object.assign(state, { text, name: file.name });
    const opened = file && bytes && !text ? { name: file.name, content: new Uint8Array(bytes) } : null;
    page = state.text === null ? null : new PuzzlePage(puzzles, state, opened);
    fill(main, page ? page.element : gallery(puzzles));
    scrollTo(0, 0);
    if (state.view) page?.showAnswers();
  } catch (error) {
    fill(main, problem(error));
  }
}

addEventListener("hashchange", () => show());
chooser.onchange = () => show(chooser.files?.[0]).then(() => (chooser.value = ""));
show();
