// The keyboard presses the keys of a board.

import { useLayoutEffect, useRef } from "preact/hooks";

import { inTurn } from "../state/store.js";

/** @typedef {{label: string, shortcuts?: string[], press: (focus: Element | null) => unknown}} Typable `press` is called in its turn, with what had the focus. */

/** A label that begins a longer one, as 1 does 12, waits this long for more. */
const WAIT_MILLISECONDS = 700;

/** Whether a key is meant for a field of text, or for a dialog.
 * @param {KeyboardEvent} event */
export const isForField = ({ target }) =>
  target instanceof Element &&
  !!target.closest("input:not([type=range], [type=checkbox]), select, dialog, [contenteditable]");

/** @param {Typable} key */
function press(key) {
  const focus = document.activeElement;
  inTurn(() => key.press(focus));
}

/** @param {Typable[]} keys */
export function useTyping(keys) {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    let [typed, timer] = ["", 0];
    const beginning = (/** @type {string} */ start) =>
      latest.current.filter(({ label }) => label.toLowerCase().startsWith(start.toLowerCase()));
    function flush() {
      const exact = beginning(typed).filter(({ label }) => label.length === typed.length);
      const key = exact.find(({ label }) => label === typed) ?? exact[0];
      if (key) press(key);
      clearTimeout(timer);
      typed = "";
    }
    /** @param {KeyboardEvent} event */
    function type(event) {
      const { key, target } = event;
      if (event.ctrlKey || event.metaKey || isForField(event) || key === "Shift") return;
      const isOnButton = target instanceof HTMLButtonElement || target instanceof HTMLAnchorElement;
      if (key === "Enter" && typed) {
        event.preventDefault();
        return flush();
      }
      if (key.length > 1 || beginning(typed + key).length === 0) flush();
      const candidates = key.length > 1 ? [] : beginning(typed + key);
      const isExact = candidates.some(({ label }) => label.length === typed.length + 1);
      const shortcut = !typed && !isExact && latest.current.find(({ shortcuts }) => shortcuts?.includes(key));
      if (shortcut ? isOnButton && (key === "Enter" || key === " ") : candidates.length === 0) return;
      event.preventDefault();
      if (shortcut) return press(shortcut);
      typed += key;
      clearTimeout(timer);
      // A number may be the start of another, but a letter is never taken for the start of a word.
      if (isExact && (candidates.length === 1 || !/^\d/.test(typed))) flush();
      else timer = window.setTimeout(flush, WAIT_MILLISECONDS);
    }
    addEventListener("keydown", type, true);
    addEventListener("pointerdown", flush, true);
    return () => {
      removeEventListener("keydown", type, true);
      removeEventListener("pointerdown", flush, true);
      clearTimeout(timer);
    };
  }, []);
}
