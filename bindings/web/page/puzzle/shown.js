// What the engine says of the puzzle on the screen.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { useAnswer } from "../engine/hooks.js";
import { helper, quick } from "../engine/lanes.js";
import { amend, current, sourceOf } from "../state/store.js";

/** @import {About, Reading, Source} from "../engine/answers.js" */
/** @import {State} from "../state/state.js" */
/** @typedef {{state: State, source: Source, reading: Reading, isRead: boolean, about?: About}} Shown `reading` and `about` are of an earlier text until `isRead`. */

/**
 * A reading is held back until its puzzle has been described. Both say which buttons there are, and a
 * button that came late would move the others from under a finger.
 * @param {State} state
 * @returns {Shown | undefined}
 */
export function useShown(state) {
  const source = sourceOf(state);
  const read = useAnswer(quick, "read", source, {});
  // A text that the engine gave up on can still be edited.
  const reading = read.error
    ? { count: 1, index: 0, error: read.error, otherErrors: [], warnings: [] }
    : read.latest;
  const puzzle = reading?.puzzle ?? state.text.match(/"puzzle"\s*:\s*"([^"]*)"/)?.[1];
  const isOwnKind = reading?.isKind || state.kind !== null;
  const sourceOfKind = useMemo(() => (isOwnKind ? source : { text: "" }), [isOwnKind && source]);
  const { value, latest, error } = useAnswer(helper, "about", sourceOfKind, puzzle ? { puzzle } : null);
  const about = value ?? (latest?.name === puzzle ? latest : undefined);

  useLayoutEffect(() => {
    const name = read.value && (read.value.puzzle ?? "");
    if (name !== undefined && name !== state.puzzle && state.text && sourceOf(current()) === source)
      amend({ puzzle: name });
  }, [read.value, state.puzzle]);

  const known = useRef(/** @type {Pick<Shown, "reading" | "about"> | undefined} */ (undefined));
  const isDescribed = !puzzle || !!(about ?? error);
  if (reading && isDescribed) known.current = { reading, about };
  const isRead = isDescribed && !!(read.value ?? read.error);
  return known.current && { state, source, isRead, ...known.current };
}
