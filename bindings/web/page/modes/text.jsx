// Any puzzle as text, and the kind file that has its rules, beside the board that they make.

import { useLayoutEffect, useRef } from "preact/hooks";

import { Board } from "../board/board.jsx";
import { TextEditor } from "../editor/editor.js";
import { kindFileOf } from "../files.jsx";
import { useValue } from "../observable.js";
import { Mode, Segments } from "../puzzle/controls.jsx";
import { Remark, Remarks, pointedOut } from "../puzzle/remarks.jsx";
import { UNNAMED, UNPLAYED } from "../state/state.js";
import { amend, change, current } from "../state/store.js";
import { grouped } from "../words.js";

/** @import {Shown} from "../puzzle/shown.js" */

/** Typing with no longer pause is one step of the history. */
const BURST_MILLISECONDS = 1000;

let [burst, lastTyped] = [0, 0];

/** @param {boolean} isRules @param {string} text @param {{isPasted: boolean, isNew: boolean}} how */
function type(isRules, text, { isPasted, isNew }) {
  if (isPasted || isNew || performance.now() - lastTyped > BURST_MILLISECONDS) burst++;
  lastTyped = isPasted ? 0 : performance.now();
  // A text that takes the place of a file's has nothing to do with that file.
  const kind = isNew && text.trim() && !kindFileOf(text) ? null : current().kind;
  const changes = isRules ? { kind: text } : { text, kind, view: "text", ...(isNew && UNNAMED) };
  change({ ...UNPLAYED, puzzle: null, selection: {}, ...changes }, `typing ${burst}`);
}

/** @param {Shown} shown */
export function Text({ state, source, reading, isRead, about }) {
  const [element, editor] = [
    useRef(/** @type {HTMLDivElement | null} */ (null)),
    useRef(/** @type {TextEditor | null} */ (null)),
  ];
  const [isRules, pointed] = [state.view === "rules" && state.kind !== null, useValue(pointedOut)];
  const [text, isBlank] = [(isRules ? state.kind : state.text) ?? "", !state.text.trim()];
  const extra = pointed?.source === source ? pointed.error : undefined;
  useLayoutEffect(() => {
    const own =
      element.current &&
      new TextEditor(element.current, isRules ? "The rules as text" : "The puzzle as text", (typed, how) =>
        type(isRules, typed, how),
      );
    editor.current = own;
    return () => own?.destroy();
  }, [isRules]);
  useLayoutEffect(
    () => editor.current?.show(text, isRules || reading.isKind ? undefined : about?.schema),
    [isRules, text, about, reading.isKind],
  );
  useLayoutEffect(() => {
    const all = [extra, reading.error, ...reading.otherErrors].flatMap((own) =>
      own && !isBlank && !!own.isInRules === isRules ? [own] : [],
    );
    if (isRead) editor.current?.mark(all, extra && pointed, reading.count > 1);
  }, [isRules, isRead, reading, pointed]);

  const lastSvg = useRef(reading.svg);
  // While a fault is being typed away, the board stays as it was.
  const svg = (lastSvg.current = reading.svg ?? (reading.error && !isBlank ? lastSvg.current : null));
  const stage = (
    <div class={reading.error ? "split stale" : "split"}>
      <div class="editor" ref={element} />
      {svg && <Board svg={svg} />}
    </div>
  );
  const { count, checked = count, otherErrors } = reading;
  const message = isBlank ? (
    <p>Type or paste a model, a link, a kind file, or any text that the engine reads.</p>
  ) : (
    <>
      <Remarks reading={reading} />
      {extra && extra.text !== reading.error?.text && <Remark message={extra} tone="problem" />}
      {otherErrors.map((error) => (
        <Remark message={error} tone="warning" />
      ))}
      {reading.mayHaveMore && <p class="note">There may be more errors, which show once these are mended.</p>}
      {checked < count && (
        <p class="note">Only the first {grouped(checked)} puzzles were looked through for errors.</p>
      )}
      {!reading.error && <p class="note">{reading.comment ?? "The text is valid."}</p>}
    </>
  );
  return (
    <Mode
      isSteady={!reading.error?.offers?.length && otherErrors.length === 0}
      stage={stage}
      message={message}
    >
      {state.kind !== null && (
        <Segments
          label="Text"
          options={Object.entries({ text: "The puzzle", rules: "Its rules" })}
          value={isRules ? "rules" : "text"}
          onChoose={(view) => amend({ view })}
        />
      )}
    </Mode>
  );
}
