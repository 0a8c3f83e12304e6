// What the engine has to say of a text: its errors and warnings, with what can be done about them.

import { Observable } from "../observable.js";
import { UNPLAYED } from "../state/state.js";
import { amend, change, current, sourceOf } from "../state/store.js";
import { sentence } from "../words.js";

/** @import {Message, Offer, Reading, Source} from "../engine/answers.js" */

/** The error that the text editor is to show and scroll to. One may be found only in solving. */
export const pointedOut = new Observable(/** @type {{error: Message, source: Source} | null} */ (null));

/** @param {Offer} offer */
function accept({ format, settings }) {
  const state = current();
  change({
    ...UNPLAYED,
    puzzle: null,
    format: format ?? state.format,
    settings: { ...state.settings, ...settings },
  });
}

/** @param {Message} error */
function goTo(error) {
  pointedOut.value = { error, source: sourceOf(current()) };
  amend({ view: error.isInRules ? "rules" : "text" });
}

/** The engine puts what it quotes between backticks.
 * @param {{text: string}} props */
export const Worded = ({ text }) => (
  <>{text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? <code>{part}</code> : part))}</>
);

/** @param {{message: Message, tone: string, hasPlace?: boolean}} props */
export function Remark({ message, tone, hasPlace = true }) {
  return (
    <p class={tone} role={tone === "problem" ? "alert" : undefined}>
      <Worded text={sentence(message.text)} />
      {message.offers?.map((offer) => (
        <button onClick={() => accept(offer)}>{offer.label}</button>
      ))}
      {hasPlace && message.line && <button onClick={() => goTo(message)}>Go to line {message.line}</button>}
    </p>
  );
}

/** @param {{reading: Reading, hasPlace?: boolean}} props */
export function Remarks({ reading: { error, warnings }, hasPlace }) {
  return (
    <>
      {error && <Remark message={error} tone="problem" hasPlace={hasPlace} />}
      {warnings.map((warning) => (
        <Remark message={warning} tone={warning.isSlip ? "warning" : "note"} />
      ))}
    </>
  );
}

/** Good news, which is not green if the puzzle looks mistyped.
 * @param {{reading: Reading, text: string}} props */
export const Success = ({ reading, text }) =>
  reading.warnings.some((own) => own.isSlip) ? (
    <p class="claim warning">Check the puzzle. As it is entered: {text}</p>
  ) : (
    <p class="claim good">✓ {text}</p>
  );
