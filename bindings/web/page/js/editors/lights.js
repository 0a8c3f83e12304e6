// Toggle: tap the lights.

import { box, button, choice, counter, line, menu, tick } from "../dom.js";
import { MOST_SIDE, cells, isAt, range, sizes, toggled } from "./cells.js";

const PATTERNS = ["plus", "diagonal", "square"];

/** @type {import("./index.js").Editor} */
export function lights(model, edit, redraw) {
  if (!(model.rows <= MOST_SIDE && model.cols <= MOST_SIDE)) return null;
  let tool = "start";
  const states = () => model.states ?? 2;
  const shown = () => (tool === "target" ? "target" : "start");
  /** @param {string} field @param {number} row @param {number} col */
  const state = (field, row, col) =>
    Number([model[field] ?? []].flat().join("")[row * model.cols + col] ?? (field === "start" ? 1 : 0));
  /** @param {number} rows @param {number} cols @param {(row: number, col: number) => number} digit */
  const board = (rows, cols, digit) =>
    range(rows).map((row) =>
      range(cols)
        .map((col) => digit(row, col) % states())
        .join(""),
    );
  /** @param {number} rows @param {number} cols */
  function resize(rows, cols) {
    const kept = (/** @type {string} */ field) =>
      board(rows, cols, (row, col) => (row < model.rows && col < model.cols ? state(field, row, col) : 0));
    const holes = model.holes?.filter((/** @type {number[]} */ [row, col]) => row < rows && col < cols);
    Object.assign(model, { start: kept("start"), target: model.target && kept("target"), holes, rows, cols });
  }
  /** @param {number} row @param {number} col */
  function tap(row, col) {
    if (tool === "holes") model.holes = toggled(model.holes ?? [], row, col);
    else
      model[tool] = board(
        model.rows,
        model.cols,
        (r, c) => state(tool, r, c) + Number(r === row && c === col),
      );
  }
  /** @param {number} row @param {number} col */
  function describe(row, col) {
    const own = state(shown(), row, col);
    const isHole = model.holes?.some((/** @type {unknown} */ hole) => isAt(hole, row, col));
    return isHole
      ? { face: "×", says: "hole" }
      : { face: String(own), says: String(own), look: own ? "on" : "off" };
  }
  return () => [
    line("note", "Tap a cell to change just that cell. 1 is on, and 0 is off."),
    box(
      "row",
      ...Object.entries({ start: "Start", target: "Target", holes: "Holes" }).map(([own, face]) =>
        choice(face, tool === own, () => redraw(() => (tool = own))),
      ),
    ),
    cells(model.rows, model.cols, describe, (row, col) => edit(() => tap(row, col))),
    box(
      "row",
      ...sizes(model, (rows, cols) => edit(() => resize(rows, cols))),
      counter("States", states(), [2, 9], (count) =>
        edit(() => (model.states = count) && resize(model.rows, model.cols)),
      ),
      !Array.isArray(model.pattern) &&
        menu("Pattern", PATTERNS, model.pattern ?? "plus", (pattern) =>
          edit(() => (model.pattern = pattern)),
        ),
      tick("Wrap around", !!model.wrap, (wraps) => edit(() => (model.wrap = wraps))),
      button("All off", () => edit(() => (model[shown()] = board(model.rows, model.cols, () => 0)))),
    ),
  ];
}
