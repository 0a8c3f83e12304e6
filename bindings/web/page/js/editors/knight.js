// The knight's tour: pick the squares and the holes.

import { box, choice, line, tick } from "../dom.js";
import { MOST_SIDE, cells, isAt, sizes, toggled } from "./cells.js";

/** @type {import("./index.js").Editor} */
export function knight(model, edit, redraw) {
  if (!(model.rows <= MOST_SIDE && model.cols <= MOST_SIDE)) return null;
  let tool = "start";
  /** @param {number} row @param {number} col */
  function describe(row, col) {
    const look = (row + col) % 2 ? "shaded" : "";
    if (model.holes?.some((/** @type {unknown} */ hole) => isAt(hole, row, col)))
      return { face: "×", says: "hole", look: "filled" };
    if (isAt(model.start, row, col)) return { face: "♞", says: "start", look };
    return isAt(model.end, row, col) ? { face: "E", says: "end", look } : { face: "", says: "free", look };
  }
  /** @param {number} row @param {number} col */
  function tap(row, col) {
    if (tool === "holes") model.holes = toggled(model.holes ?? [], row, col);
    else model[tool] = isAt(model[tool], row, col) ? undefined : [row, col];
  }
  /** @param {number} rows @param {number} cols */
  function resize(rows, cols) {
    const stays = (/** @type {unknown} */ place) =>
      Array.isArray(place) && place[0] < rows && place[1] < cols;
    const [start, end] = [model.start, model.end].map((place) => (stays(place) ? place : undefined));
    Object.assign(model, { rows, cols, start, end, holes: model.holes?.filter(stays) });
  }
  // Only the engine knows which square a name stands for.
  const named = () =>
    [model.start, model.end, ...(model.holes ?? [])].filter((place) => typeof place === "string");
  return () => [
    line("note", "Choose what to place, and tap a square. Tap it again to take that away."),
    box(
      "row",
      ...Object.entries({ start: "Start", end: "End", holes: "Holes" }).map(([own, face]) =>
        choice(face, tool === own, () => redraw(() => (tool = own))),
      ),
    ),
    cells(model.rows, model.cols, describe, (row, col) => edit(() => tap(row, col))),
    named().length > 0 && line("note", `Given by name, and not marked here: ${named().join(", ")}.`),
    box(
      "row",
      ...sizes(model, (rows, cols) => edit(() => resize(rows, cols))),
      tick("Closed tour", !!model.closed, (closed) => edit(() => (model.closed = closed))),
    ),
  ];
}
