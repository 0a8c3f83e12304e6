// The controls that the modes share.

import { useLayoutEffect, useRef } from "preact/hooks";

/** @import {ComponentChildren} from "preact" */
/** @import {Key} from "../engine/answers.js" */

/** The three parts of every mode. A message of `isSteady` height keeps the board from moving under a finger.
 * @param {{stage: ComponentChildren, message: ComponentChildren, isSteady?: boolean, children?: ComponentChildren}} props */
export function Mode({ stage, message, isSteady, children }) {
  return (
    <>
      <div class="stage">{stage}</div>
      <div class={isSteady ? "message steady" : "message"} role="status">
        {message}
      </div>
      <div class="tools">{children}</div>
    </>
  );
}

/** Buttons of which one is pressed.
 * @template Value
 * @param {{label: string, options: [Value, string][], value: Value, onChoose: (value: Value) => void}} props */
export function Segments({ label, options, value, onChoose }) {
  return (
    <div class="segments" role="group" aria-label={label}>
      {options.map(([own, face]) => (
        <button key={face} aria-pressed={own === value} onClick={() => onChoose(own)}>
          {face}
        </button>
      ))}
    </div>
  );
}

/** Black or white, whichever reads better on a colour.
 * @param {string} colour */
function contrasting(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 299 * red + 587 * green + 114 * blue > 125_000 ? "#000" : "#fff";
}

/** @param {{keys: Key[], onPress: (at: number) => void}} props */
export function Keys({ keys, onPress }) {
  const hasColours = keys.length > 6 && keys.some((key) => key.colour);
  return (
    <div class={hasColours ? "keys palette" : "keys"}>
      {keys.map(({ label, colour }, at) => (
        <button
          key={label}
          style={colour ? { background: colour, color: contrasting(colour) } : {}}
          onClick={() => onPress(at)}
        >
          {label}
        </button>
      ))}
    </div>
  );
}

let edits = 0;

/**
 * A number takes effect as it is typed, so that the next tap meets the board that it shows. `onSet` is
 * given the same `edit` for each digit of one number.
 * @param {{name: string, value: number, least: number, most: number, onSet: (value: number, edit: string) => void, children?: ComponentChildren}} props
 */
export function NumberField({ name, value, least, most, onSet, children }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const typing = useRef({ edit: "", before: value, last: value });
  const show = () => input.current && (input.current.value = String(value));
  useLayoutEffect(() => void (document.activeElement !== input.current && show()), [value]);
  /** A number that is refused also takes back what its first digits did.
   * @param {HTMLInputElement} field */
  function type(field) {
    const { edit, before, last } = typing.current;
    const wanted = field.value && field.validity.valid ? field.valueAsNumber : before;
    if (wanted !== last) onSet((typing.current.last = wanted), edit);
    if (field.validity.rangeOverflow) field.reportValidity();
  }
  const step = (/** @type {number} */ by) => () => onSet(value + by, `number ${++edits}`);
  return (
    <div class="field">
      <span>{children ?? name}</span>
      <button aria-label={`${name}: one less`} disabled={value <= least} onClick={step(-1)}>
        −
      </button>
      <input
        ref={input}
        type="number"
        inputMode="numeric"
        aria-label={name}
        min={least}
        max={most}
        onFocus={({ currentTarget }) => {
          typing.current = { edit: `number ${++edits}`, before: value, last: value };
          currentTarget.select();
        }}
        onInput={({ currentTarget }) => type(currentTarget)}
        onBlur={show}
      />
      <button aria-label={`${name}: one more`} disabled={value >= most} onClick={step(1)}>
        +
      </button>
    </div>
  );
}

/** @param {{name: string, options: string[], value: number, onChoose: (at: number) => void}} props */
export function Choice({ name, options, value, onChoose }) {
  return (
    <label class="field">
      <span>{name}</span>
      <select
        aria-label={name}
        value={value}
        onChange={({ currentTarget }) => onChoose(currentTarget.selectedIndex)}
      >
        {options.map((option, at) => (
          <option value={at}>{option}</option>
        ))}
      </select>
    </label>
  );
}
