// The one board: a picture of the engine's, whose spots can be touched and marked.

import { useLayoutEffect, useRef } from "preact/hooks";

import { arrow, nameIn, neighbour, numberOf, parsed, pencilMarks, spotIn } from "./spots.js";
import { followStrokes } from "./strokes.js";

/**
 * @typedef {object} Props
 * @property {string} svg
 * @property {Record<string, number[] | undefined>} [marks] The spots that get each class.
 * @property {number[]} [move] The spots of a move that is shown.
 * @property {boolean} [hasArrow] Whether that move leads from its first spot to its second.
 * @property {number[][]} [notes] Pencil marks, each as a cell and a key.
 * @property {number} [moves] In a game, how many were made. When it rises by one, the picture moves once.
 * @property {number} [cursor] The spot that the keyboard's focus follows.
 * @property {(spots: number[]) => void} [onTouch]
 * @property {(spot: number) => void} [onPoint]
 */

/** @param {HTMLElement} drawing @param {boolean} isPlayed */
function settle(drawing, isPlayed) {
  const plays = isPlayed && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  for (const animation of drawing.querySelectorAll("animateTransform")) {
    if (plays) animation.setAttribute("repeatCount", "1");
    else animation.remove();
  }
}

/** @param {HTMLElement} board @param {Props} props */
function decorate(board, { marks, move = [], hasArrow, notes = [] }) {
  board.querySelectorAll(".overlay").forEach((own) => own.remove());
  board.querySelectorAll("rect[class]").forEach((own) => own.removeAttribute("class"));
  for (const [name, spots = []] of Object.entries({ ...marks, hinted: move, next: move.slice(0, 1) }))
    spots.forEach((spot) => spotIn(board, spot)?.classList.add(name));
  const [from, to] = move.map((spot) => spotIn(board, spot));
  const overlays = hasArrow && move.length === 2 && from && to && from !== to ? [arrow(from, to)] : [];
  for (const cell of new Set(notes.map(([own]) => own))) {
    const [rect, keys] = [spotIn(board, cell), notes.filter(([own]) => own === cell).map(([, key]) => key)];
    const signs = keys.sort((a, b) => a - b).map((key) => nameIn(board, key));
    if (rect) overlays.push(...pencilMarks(rect, signs));
  }
  board.firstElementChild?.append(...overlays);
}

/** @param {Props} props */
export function Board(props) {
  const { svg, moves, cursor, onTouch } = props;
  const [element, latest] = [useRef(/** @type {HTMLDivElement | null} */ (null)), useRef(props)];
  const [focused, shownMoves] = [useRef(/** @type {number | undefined} */ (undefined)), useRef(moves)];
  latest.current = props;
  const spots = () =>
    /** @type {SVGRectElement[]} */ ([...(element.current?.querySelectorAll("rect[data-spot]") ?? [])]);

  /** The board is one stop of the Tab key.
   * @param {number | undefined} spot @param {boolean} takesFocus */
  function rest(spot, takesFocus) {
    const rect = spotIn(element.current, spot) ?? spots()[0];
    if (!rect || !latest.current.onTouch) return;
    element.current?.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    rect.setAttribute("tabindex", "0");
    focused.current = numberOf(rect);
    if (takesFocus) rect.focus({ preventScroll: true });
  }
  const hasFocus = () => !!element.current?.contains(document.activeElement);

  useLayoutEffect(() => {
    const [drawing, hadFocus] = [parsed(svg), hasFocus()];
    if (moves !== undefined) settle(drawing, moves - 1 === shownMoves.current);
    element.current?.replaceChildren(drawing);
    for (const rect of spots()) {
      rect.setAttribute("role", onTouch ? "button" : "img");
      if (onTouch) rect.setAttribute("tabindex", "-1");
    }
    rest(cursor ?? focused.current, hadFocus);
  }, [svg, !onTouch]);
  useLayoutEffect(() => void (shownMoves.current = moves), [moves]);
  useLayoutEffect(() => void (cursor !== undefined && rest(cursor, hasFocus())), [cursor]);
  useLayoutEffect(
    () => void (element.current && decorate(element.current, props)),
    [svg, !onTouch, JSON.stringify({ ...props, svg: null })],
  );
  useLayoutEffect(() => {
    if (!element.current) return;
    followStrokes(element.current, (touched) => {
      rest(touched.at(-1), true);
      latest.current.onTouch?.(touched);
    });
  }, []);

  /** @param {KeyboardEvent} event */
  function press(event) {
    const [spot, { key, target }] = [numberOf(event.target), event];
    if (spot === undefined || !(target instanceof SVGRectElement) || event.altKey || event.metaKey) return;
    if (key.startsWith("Arrow")) {
      const next = numberOf(neighbour(spots(), target, key)) ?? spot;
      rest(next, true);
      props.onPoint?.(next);
    } else if (key === "Enter" || key === " ") {
      if (event.defaultPrevented) return;
      onTouch?.([spot]);
    } else return;
    event.preventDefault();
  }
  return <div class="board" ref={element} role="group" aria-label="The board" onKeyDown={press} />;
}
