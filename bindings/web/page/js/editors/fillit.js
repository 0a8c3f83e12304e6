// Fillit: draw each piece in its block.

import { box, button, el, line } from "../dom.js";
import { cells, range } from "./cells.js";

const BLOCK = 4;

/** @type {import("./index.js").Editor} */
export function fillit(model, edit) {
  /** @type {string[][]} */
  const pieces = model.pieces;
  if (pieces.some((rows) => rows.length > BLOCK || rows.some((row) => row.length > BLOCK))) return null;
  /** @param {string[]} rows @param {number} at */
  function drawn(rows, at) {
    const name = String.fromCharCode("A".charCodeAt(0) + at);
    const has = (/** @type {number} */ row, /** @type {number} */ col) => rows[row]?.[col] === "#";
    const describe = (/** @type {number} */ row, /** @type {number} */ col) =>
      has(row, col) ? { face: name, says: "filled", look: "filled" } : { face: "", says: "empty" };
    const flipped = (/** @type {number} */ row, /** @type {number} */ col) =>
      range(BLOCK).map((r) =>
        range(BLOCK)
          .map((c) => (has(r, c) !== (r === row && c === col) ? "#" : "."))
          .join(""),
      );
    const block = cells(BLOCK, BLOCK, describe, (row, col) => edit(() => (pieces[at] = flipped(row, col))));
    return el(
      "div",
      { className: "stack", role: "group", ariaLabel: `piece ${name}` },
      block,
      button(`Remove ${name}`, () => edit(() => pieces.splice(at, 1))),
    );
  }
  return () => [
    line("note", "Tap the cells of each piece."),
    box("pieces", ...pieces.map(drawn)),
    box(
      "row",
      button("Add a piece", () => edit(() => pieces.push(["...."])), { disabled: pieces.length >= 26 }),
      button("Remove all", () => edit(() => pieces.splice(0, pieces.length, ["...."]))),
    ),
  ];
}
