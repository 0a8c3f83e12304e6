// Any game that the engine has. The page knows only the spots that were chosen.

import { useLayoutEffect, useState } from "preact/hooks";

import { Board } from "../board/board.jsx";
import { choiceInWords, nameIn, numberOf } from "../board/spots.js";
import { useTyping } from "../board/typing.js";
import { useAnswer } from "../engine/hooks.js";
import { helper, quick, solver } from "../engine/lanes.js";
import { Keys, Mode } from "../puzzle/controls.jsx";
import { Remark, Success } from "../puzzle/remarks.jsx";
import { UNNAMED } from "../state/state.js";
import { change, current, inTurn, rewriting, sourceOf } from "../state/store.js";
import { grouped, plural, sentence } from "../words.js";
import { stillNeeded, useAdvice, win } from "./advice.js";
import { NOTHING_TO_DO } from "./claims.js";

/** @import {View} from "../engine/answers.js" */
/** @import {Shown} from "../puzzle/shown.js" */

const THINKING_SECONDS = 3;
const HINT_SECONDS = 30;
const DIFFICULTIES = ["Any", "Easy", "Medium", "Hard"];

/** @param {View} view */
const choicesOf = ({ moves, begun }) => [...moves.flat(), ...begun];

/** The keys of a game in which a cell is chosen, and then its number.
 * @param {View | undefined} view */
export const keysOf = (view) => view?.numbers.flatMap(([, spots]) => spots.slice(1)) ?? [];

/** Starts the puzzle afresh, with all that the player has told in these choices.
 * @param {{spots: number[]}} props */
export function StartAgain({ spots }) {
  const restart = async () => change(rewriting(await quick.ask("learnt", sourceOf(current()), { spots })));
  return <button onClick={() => inTurn(restart)}>Start again with what is known</button>;
}

/** Makes some choices, or a drag. Returns why they are not allowed.
 * @param {number[]} chosen @param {number[]} dragged @param {boolean} isPencil */
async function choose(chosen, dragged, isPencil) {
  const state = current();
  const ask = (/** @type {object} */ fields) => quick.ask("view", sourceOf(state), { cursor: 0, ...fields });
  const before = await ask({ spots: state.spots });
  if (before.isWon && !before.question) return null;
  const [key, cell] = [chosen.at(-1) ?? -1, [...before.begun, ...chosen].at(-2)];
  const isNote = isPencil && keysOf(before).includes(key) && cell !== undefined;
  const after = await ask({
    spots: [...choicesOf(before), ...chosen.slice(0, isNote ? -1 : undefined)],
    dragged,
  });
  if (current().text !== state.text) return null;
  const spots = choicesOf(after);
  if (isNote && !after.refusal) {
    const erases = nameIn(document, key) === "erase";
    const others = state.notes.filter((own) => own[0] !== cell || (own[1] !== key && !erases));
    change({
      spots,
      notes: erases || others.length < state.notes.length ? others : [...others, [cell, key]],
    });
  } else if (spots.length > choicesOf(before).length) change({ spots }, `move ${before.moves.length}`);
  return after.refusal;
}

/** @param {Shown & {onEnd: () => void}} props */
function Dealer({ source, reading, about, onEnd }) {
  const seeded = (/** @type {string} */ difficulty) => ({
    difficulty,
    seed: crypto.getRandomValues(new Uint32Array(1))[0],
  });
  const [wish, setWish] = useState(() => (about?.isRated ? null : seeded(DIFFICULTIES[0])));
  const { value, error } = useAnswer(solver, "deal", source, wish);
  useLayoutEffect(() => {
    if (!value) return;
    change({ ...rewriting(value), ...(reading.count === 1 && UNNAMED), selection: {} });
    onEnd();
  }, [value]);
  return (
    <>
      {error && <Remark message={error} tone="problem" />}
      <div class="keys">
        {wish && !error ? (
          <span class="note">Dealing…</span>
        ) : (
          DIFFICULTIES.map((own) => <button onClick={() => setWish(seeded(own))}>{own}</button>)
        )}
        <button onClick={onEnd}>Cancel</button>
      </div>
    </>
  );
}

/** @param {Shown} shown */
export function Play(shown) {
  const { state, source, reading, about } = shown;
  const {
    value: fresh,
    latest: view,
    error,
  } = useAnswer(quick, "view", source, { spots: state.spots, cursor: 0 });
  const [[refusal, setRefusal], [isPencil, setPencil], [isDealing, setDealing]] = [
    useState(/** @type {string | null} */ (null)),
    useState(false),
    useState(false),
  ];
  // A hint lasts until the next whole move.
  const [moves, [hinted, setHinted]] = [
    view?.moves ?? [],
    useState(/** @type {{at: string, source: object, seconds: number} | null} */ (null)),
  ];
  const wantsHint = hinted?.source === source && hinted.at === String(moves.flat());
  const [position, question] = [{ spots: moves.flat() }, view?.question];
  const isCurrent =
    String(state.spots.slice(0, position.spots.length)) === String(position.spots) && shown.isRead;
  const isOpen = !!view && !view.isWon && !question && !isDealing && isCurrent;
  const { value: explained } = useAnswer(
    helper,
    "reason",
    source,
    reading.hasLogic && wantsHint && isOpen ? position : null,
  );
  const { value: { clashes = [] } = {} } = useAnswer(
    helper,
    "clashes",
    source,
    reading.hasLogic && view ? position : null,
  );
  // To say that a logic puzzle can no longer be won would give its solution away.
  const isAdvised = isOpen && (!reading.hasLogic || explained?.reason === null);
  const advice = useAdvice(source, isAdvised ? moves : null, wantsHint ? hinted.seconds : THINKING_SECONDS);
  const isWon = !question && (view?.isWon || advice?.way?.length === 0);
  const best = useAdvice(
    source,
    fresh?.isWon && isWon && !reading.hasLogic && !fresh.hasLearnt && !isDealing ? [] : null,
    THINKING_SECONDS,
  );

  const touch = async (/** @type {number[]} */ chosen, /** @type {number[]} */ dragged = []) =>
    setRefusal(await choose(chosen, dragged, isPencil));
  /** @param {number} number @param {number | undefined} cursor */
  async function type(number, cursor) {
    const { numbers } = await quick.ask("view", sourceOf(current()), { spots: current().spots, cursor });
    await touch(numbers.find(([own]) => own === number)?.[1] ?? []);
  }
  useTyping(
    question?.answers.map(([key, spot]) => ({ ...key, press: () => touch([spot]) })) ??
      view?.numbers.map(([number]) => ({
        label: String(number),
        shortcuts: number === 0 ? ["Delete"] : [],
        press: (/** @type {Element | null} */ focus) => type(number, numberOf(focus)),
      })) ??
      [],
  );
  useLayoutEffect(() => setRefusal(null), [source]);
  if (!view?.svg)
    return (
      <Mode
        stage={null}
        message={
          error ? (
            <Remark message={error} tone="problem" />
          ) : (
            view && <p>This board is too large to play here.</p>
          )
        }
      />
    );

  const [reason, hasKeys] = [explained?.reason, keysOf(view).length > 0];
  const next = (wantsHint && advice?.way?.[0]) || [];
  const move =
    hasKeys || !view.begun.every((spot, at) => next[at] === spot) ? next : next.slice(view.begun.length);
  const marks = {
    scope: reason?.scope,
    grounds: reason?.grounds,
    found: reason?.isMistake ? [] : reason?.found,
    clash: [...clashes, ...(reason?.isMistake ? [reason] : [])].flatMap((own) => own.found),
    chosen: question ? [question.spot] : [],
  };
  const onTouch = (/** @type {number[]} */ spots) =>
    spots[0] !== question?.spot && inTurn(() => (spots.length > 1 ? touch([], spots) : touch(spots)));
  const notes = state.notes.filter(([cell]) => !view.filled.includes(cell));
  const isThinking = wantsHint && isOpen && !reason && !advice;
  const message = (
    <>
      {isWon && moves.length === 0 && <p class="claim">{NOTHING_TO_DO}</p>}
      {isWon && moves.length > 0 && <Success reading={reading} text={win(view, best)} />}
      {question && <p class="claim">{question.text}</p>}
      {refusal && <p class="problem">{sentence(refusal)}</p>}
      {reason && <p class={reason.isMistake ? "problem" : "hint"}>{sentence(reason.text)}</p>}
      {move.length > 0 && <p class="hint">Hint: {choiceInWords(view.svg, move)}.</p>}
      {!reason && clashes.length > 0 && <p class="problem">This breaks the rule that {clashes[0].text}.</p>}
      {!isWon && !question && (
        <p>
          {plural(view.unit).replace(/./, (first) => first.toUpperCase())}: {grouped(view.movesMade)}
          {(isAdvised || isThinking) && ` · ${stillNeeded(advice)}`}
        </p>
      )}
      {reading.warnings.map((own) => own.isSlip && <Remark message={own} tone="warning" />)}
      {!isWon && !question && !reason && <p class="note">{view.instructions}</p>}
    </>
  );
  const askForHint = () =>
    setHinted({
      at: String(moves.flat()),
      source,
      seconds: advice && !advice.way && !advice.lost ? HINT_SECONDS : THINKING_SECONDS,
    });
  return (
    <Mode
      isSteady={!reason}
      message={message}
      stage={
        <Board
          svg={view.svg}
          marks={marks}
          move={move}
          hasArrow={!hasKeys}
          notes={notes}
          moves={moves.length}
          onTouch={onTouch}
        />
      }
    >
      {question && (
        <Keys
          keys={question.answers.map(([key]) => key)}
          onPress={(at) => inTurn(() => touch([question.answers[at][1]]))}
        />
      )}
      {view.hasLearnt && !question && <StartAgain spots={state.spots} />}
      {isDealing ? (
        <Dealer {...shown} onEnd={() => setDealing(false)} />
      ) : (
        <div class="keys">
          <button disabled={!!isWon || !!question} onClick={askForHint}>
            Hint
          </button>
          {hasKeys && (
            <button aria-pressed={isPencil} onClick={() => setPencil(!isPencil)}>
              Pencil
            </button>
          )}
          <button
            disabled={state.spots.length + state.notes.length === 0}
            onClick={() => inTurn(() => change({ spots: [], notes: [] }))}
          >
            Restart
          </button>
          {about?.deals && <button onClick={() => setDealing(true)}>New deal</button>}
        </div>
      )}
    </Mode>
  );
}
