// Taps and drags on a board. They are followed by their places on the screen, as the picture under a
// finger may be replaced at any time.

import { numberOf } from "./spots.js";

/** A finger that has moved less, in pixels, has only tapped. */
const SLIP = 10;
/** A drag passes over this share of a spot at each edge, so that it can go by a corner. */
const EDGE = 0.15;
const SAMPLE_PIXELS = 4;

/** @param {HTMLElement} board @param {(spots: number[]) => void} onTouch */
export function followStrokes(board, onTouch) {
  /** @type {{pointer: number, start: number[], last: number[], spots: number[]} | null} */
  let stroke = null;

  /** @param {number[]} point @param {number} edge */
  function pass([x, y], edge) {
    const element = document.elementFromPoint(x, y);
    const spot = numberOf(element);
    if (!element || spot === undefined || stroke?.spots.includes(spot)) return;
    const { left, top, width, height } = element.getBoundingClientRect();
    if (Math.max(Math.abs((x - left) / width - 0.5), Math.abs((y - top) / height - 0.5)) > 0.5 - edge) return;
    stroke?.spots.push(spot);
    element.classList.add("passed");
  }

  function end() {
    board.querySelectorAll(".passed").forEach((own) => own.classList.remove("passed"));
    stroke = null;
  }

  board.onpointerdown = ({ pointerId, isPrimary, button, clientX, clientY }) => {
    end();
    // A second finger zooms.
    if (!isPrimary || button !== 0) return;
    stroke = { pointer: pointerId, start: [clientX, clientY], last: [clientX, clientY], spots: [] };
    pass(stroke.start, -1);
    board.setPointerCapture(pointerId);
  };
  board.onpointermove = ({ pointerId, clientX: x, clientY: y }) => {
    if (stroke?.pointer !== pointerId || Math.hypot(x - stroke.start[0], y - stroke.start[1]) < SLIP) return;
    const [u, v] = stroke.last;
    const samples = Math.ceil(Math.hypot(x - u, y - v) / SAMPLE_PIXELS);
    for (let at = 1; at <= samples; at++)
      pass([u + ((x - u) * at) / samples, v + ((y - v) * at) / samples], EDGE);
    stroke.last = [x, y];
  };
  board.onpointerup = ({ pointerId }) => {
    const spots = stroke?.pointer === pointerId ? stroke.spots : [];
    end();
    if (spots.length > 0) onTouch(spots);
  };
  board.onpointercancel = end;
  // A screen reader may click with no pointer.
  board.onclick = ({ detail, target }) => {
    const spot = numberOf(target);
    if (detail === 0 && spot !== undefined) onTouch([spot]);
  };
}
