// Sudoku: tap a cell, and type or tap its digit.

import { box, button, el, line, menu, tick } from "../dom.js";
import { cells, range } from "./cells.js";

const MARKS = "123456789ABCDEFGHIJKLMNOP";
/** The rows and columns of the blocks that are shaded in turn, to guide the eye. */
const BLOCKS = new Map([
  [4, [2, 2]],
  [6, [2, 3]],
  [8, [2, 4]],
  [9, [3, 3]],
  [12, [3, 4]],
  [16, [4, 4]],
]);

/** @type {import("./index.js").Editor} */
export function sudoku(model, edit, redraw) {
  let marks = [...[model.grid].flat().join("").replaceAll("0", ".")];
  let [side, current] = [Math.sqrt(marks.length), 0];
  if (
    !Number.isInteger(side) ||
    side > 16 ||
    model.display ||
    [model.grid].flat().some((row) => typeof row !== "string")
  )
    return null;
  /** @type {import("./index.js").Apply} */
  const change = (make) =>
    edit(() => {
      make();
      model.grid = range(side).map((row) => marks.slice(row * side, (row + 1) * side).join(""));
    });
  const write = (/** @type {string} */ mark) =>
    change(() => {
      marks[current] = mark;
      current = (current + 1) % marks.length;
    });
  /** @param {number} size */
  function blank(size) {
    if (size !== side) Object.assign(model, { box: undefined, regions: undefined, cages: undefined });
    [side, current, marks] = [size, 0, Array(size * size).fill(".")];
  }
  /** @param {number} row @param {number} col */
  function describe(row, col) {
    const [high, wide] = model.box ?? BLOCKS.get(side) ?? [side, side];
    const isShaded = !model.regions && (Math.floor(row / high) + Math.floor(col / wide)) % 2 === 1;
    const face = marks[row * side + col].replace(".", "");
    return {
      face,
      says: face || "blank",
      look: `${isShaded ? "shaded" : ""} ${row * side + col === current ? "current" : ""}`,
    };
  }
  /** @param {KeyboardEvent} event */
  function type(event) {
    const mark = ["0", ".", "Backspace", "Delete"].includes(event.key) ? "." : event.key.toUpperCase();
    if (event.ctrlKey || event.metaKey || ![".", ...MARKS.slice(0, side)].includes(mark)) return;
    event.preventDefault();
    const stack = /** @type {HTMLElement} */ (event.currentTarget).parentElement;
    if (event.key === "Backspace" && marks[current] === ".") current = Math.max(0, current - 1);
    if (event.key.length > 1) change(() => (marks[current] = mark));
    else write(mark);
    const cells = stack?.querySelectorAll(".cells button");
    /** @type {HTMLElement | undefined} */ (cells?.[current])?.focus();
  }
  function grid() {
    const board = cells(side, side, describe, (row, col) => redraw(() => (current = row * side + col)));
    board.onkeydown = (event) => {
      current = [...board.children].findIndex((cell) => cell === document.activeElement);
      if (event.key.startsWith("Arrow")) redraw(() => {});
      else type(event);
    };
    return board;
  }
  return () => [
    line("note", "Tap a cell, then type or tap its digit. The next cell follows by itself."),
    grid(),
    el(
      "div",
      { className: "row", onkeydown: type },
      ...[...MARKS.slice(0, side)].map((mark) => button(mark, () => write(mark))),
      button("Blank", () => write(".")),
    ),
    (model.regions || model.cages) && line("note", "Its regions and cages are edited as text."),
    box(
      "row",
      menu("Size", [...new Set([...BLOCKS.keys(), side])].map(String), String(side), (size) =>
        change(() => blank(Number(size))),
      ),
      tick("Diagonals", !!model.diagonals, (has) => change(() => (model.diagonals = has || undefined))),
      button("Clear", () => change(() => blank(side))),
    ),
  ];
}
