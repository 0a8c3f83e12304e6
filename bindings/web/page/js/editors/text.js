// Any puzzle as text.

import { box, button, el, line } from "../dom.js";
import { Refusal } from "../engine.js";

/** A browser is slow to lay out more. */
const LONGEST_SHOWN = 1_000_000;
const EXCERPT = 30;

/** @param {string} text @param {(text: string) => void} changed */
export function textEditor(text, changed) {
  const isShown = text.length <= LONGEST_SHOWN;
  const area = el("textarea", {
    value: isShown ? text : "",
    spellcheck: false,
    autocapitalize: "off",
    ariaLabel: "The puzzle as text",
    oninput: () => changed(area.value),
  });
  /** Shows the place of an error, and offers to go there.
   * @param {unknown} error */
  function pointTo(error) {
    if (!(error instanceof Refusal) || !error.line) return false;
    const lines = area.value.split("\n");
    const [letters, column] = [[...(lines[error.line - 1] ?? "")], (error.column ?? 1) - 1];
    const at = lines
      .slice(0, error.line - 1)
      .reduce((length, own) => length + own.length + 1, letters.slice(0, column).join("").length);
    const from = Math.max(0, column - EXCERPT);
    const excerpt = el(
      "pre",
      {},
      letters.slice(from, column).join(""),
      el("mark", {}, letters[column] ?? " "),
      letters.slice(column + 1, column + EXCERPT).join(""),
    );
    const go = () => {
      area.setSelectionRange(at, at + 1);
      area.focus();
    };
    return box("stack", excerpt, box("row", button(`Go to line ${error.line}`, go)));
  }
  return {
    element: isShown ? area : line("note", "This puzzle is too long to edit here, but it can be solved."),
    pointTo,
  };
}
