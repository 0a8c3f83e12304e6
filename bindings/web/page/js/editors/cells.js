// What the editors of boards share.

import { box, button, counter, roam } from "../dom.js";

/** A larger board is edited as text. */
export const MOST_SIDE = 25;

/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, at) => at);

/**
 * A board of buttons.
 * @param {number} rows
 * @param {number} cols
 * @param {(row: number, col: number) => {face: string, says: string, look?: string}} describe
 * @param {(row: number, col: number) => void} tap
 */
export function cells(rows, cols, describe, tap) {
  const buttons = range(rows * cols).map((at) => {
    const [row, col] = [Math.floor(at / cols), at % cols];
    const { face, says, look = "" } = describe(row, col);
    return button(face, () => tap(row, col), {
      className: look,
      ariaLabel: `row ${row + 1}, column ${col + 1}: ${says}`,
    });
  });
  roam(buttons);
  const board = box("cells", ...buttons);
  board.style.gridTemplateColumns = `repeat(${cols}, minmax(0, 1fr))`;
  board.style.maxWidth = `${3.5 * cols}rem`;
  return board;
}

/** @param {{rows: number, cols: number}} model @param {(rows: number, cols: number) => void} resize */
export const sizes = ({ rows, cols }, resize) => [
  counter("Rows", rows, [1, MOST_SIDE], (rows) => resize(rows, cols)),
  counter("Columns", cols, [1, MOST_SIDE], (cols) => resize(rows, cols)),
];

/** @param {unknown} place @param {number} row @param {number} col */
export const isAt = (place, row, col) => String(place) === `${row},${col}`;

/** `places` with this one added, or taken out if it was among them.
 * @param {unknown[]} places @param {number} row @param {number} col */
export const toggled = (places, row, col) =>
  places.some((place) => isAt(place, row, col))
    ? places.filter((place) => !isAt(place, row, col))
    : [...places, [row, col]];
