// A result on the board: move by move, step by step, or one solution after another.

import { useEffect, useState } from "preact/hooks";

import { Board } from "../board/board.jsx";
import { choiceInWords } from "../board/spots.js";
import { useTyping } from "../board/typing.js";
import { useAnswer } from "../engine/hooks.js";
import { quick } from "../engine/lanes.js";
import { saveFile } from "../files.jsx";
import { Keys, Mode } from "../puzzle/controls.jsx";
import { amend, change, inTurn } from "../state/store.js";
import { counted, grouped } from "../words.js";
import { keysOf } from "./play.jsx";

/** @import {ComponentChildren} from "preact" */
/** @import {Result} from "../engine/answers.js" */
/** @import {Shown} from "../puzzle/shown.js" */

const STEP_MILLISECONDS = 1000;
/** A browser is slow to lay out more. */
const LONGEST_SHOWN = 100_000;

/** @param {{step: number, last: number, onGo: (step: number) => void}} props */
function Stepper({ step, last, onGo }) {
  const [isPlaying, setPlaying] = useState(false);
  useEffect(() => {
    if (step >= last) setPlaying(false);
    const timer = setTimeout(() => isPlaying && step < last && onGo(step + 1), STEP_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [isPlaying, step]);
  /** @param {number} to @param {boolean} plays */
  function go(to, plays = false) {
    setPlaying(plays);
    onGo(to);
  }
  return (
    <>
      <input
        type="range"
        aria-label="Step"
        max={last}
        value={step}
        onInput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
      />
      <div class="keys">
        <button disabled={step === 0} onClick={() => go(step - 1)}>
          Back
        </button>
        <button onClick={() => go(step % last, !isPlaying)}>{isPlaying ? "Pause" : "Play all"}</button>
        <button class="primary" disabled={step === last} onClick={() => go(step + 1)}>
          Next
        </button>
      </div>
    </>
  );
}

/** @param {{text: string}} props */
const Written = ({ text }) => (
  <pre tabIndex={0}>
    {text.slice(0, LONGEST_SHOWN)}
    {text.length > LONGEST_SHOWN &&
      `\n… and ${counted(text.length - LONGEST_SHOWN, "more character")}. Save the text to see them.`}
  </pre>
);

/** @param {Shown & {result?: Result, done: number[], message: ComponentChildren, credit?: string, wishes: ComponentChildren, children: ComponentChildren}} props */
export function Steps({ state, source, reading, result, done, message, credit, wishes, children }) {
  const [isText, setText] = useState(false);
  const [{ frames = [] }, isExplained] = [result ?? {}, state.view === "explain"];
  const way = result?.way ?? (done.length > 0 ? [] : null);
  // Where one picture shows a whole solution, that is where the steps end and what is shown first.
  const hasOverview = frames.length === 1 && !!frames[0].svg && !frames[0].svg.includes("<animateTransform");
  const last = way ? way.length : Math.max(0, frames.length - 1);
  const step = Math.min(last, state.step ?? (way && hasOverview ? last : 0));
  const after = (/** @type {number} */ moves) => ({
    spots: [...done, ...(way ?? []).slice(0, moves).flat()],
    cursor: 0,
  });
  const isGame = way && !(hasOverview && step === last);
  const { value: fresh, latest: view } = useAnswer(quick, "view", source, isGame ? after(step) : null);
  const { value: following } = useAnswer(
    quick,
    "view",
    source,
    isGame && step < last ? after(step + 1) : null,
  );
  const [frame, question] = [frames[way ? 0 : step], step === last && result && fresh?.question];
  const answer = (/** @type {number} */ spot) => change({ done: [...after(last).spots, spot], step: null });
  useTyping(question ? question.answers.map(([key, spot]) => ({ ...key, press: () => answer(spot) })) : []);

  const svg =
    (isGame && view?.svg) || (frame ? !isGame && frame.svg : null) || (isGame || !frame ? reading.svg : null);
  const move = (isGame && fresh && way[step]) || [];
  const text = isExplained
    ? frames.map((own, at) => `${at + 1}. ${own.text}`).join("\n")
    : way
      ? frames.map((own) => own.text).join("\n")
      : frame?.text;
  const stage =
    svg && !(isText && text) ? (
      <Board
        svg={svg}
        move={move}
        hasArrow={keysOf(view).length === 0}
        marks={{ chosen: question ? [question.spot] : [] }}
        moves={isGame ? (view?.moves.length ?? 0) : undefined}
      />
    ) : (
      text && <Written text={text} />
    );
  const words = following && fresh?.svg && (following.lastMove ?? choiceInWords(fresh.svg, move));
  const place = `${grouped(step + 1)} of ${grouped(way ? last : frames.length)}`;
  const caption = way
    ? last > 0 &&
      (step < last ? `Move ${place}: ${words ?? "…"}` : isGame && `All ${counted(last, "move")} made.`)
    : isExplained
      ? frame && `Step ${place}. ${frame.text}`
      : last > 0 && `Solution ${place}`;
  // A logic puzzle has better steps in its explanation.
  const hasSteps = !way || !reading.hasLogic || state.step !== null;
  const name = (reading.puzzle ?? "puzzle").replace(".toml", "");
  const more = (
    <p class="note">
      {credit && <span class="credit">{credit}</span>}
      {text && svg && <button onClick={() => setText(!isText)}>{isText ? "As a picture" : "As text"}</button>}
      {frame?.svg && !isText ? (
        <button onClick={() => saveFile(`${name}.svg`, frame.svg ?? "")}>Save picture</button>
      ) : (
        text && <button onClick={() => saveFile(`${name}.txt`, text)}>Save text</button>
      )}
    </p>
  );
  return (
    <Mode stage={stage} message={question ? <p class="claim">{question.text}</p> : [message, more]}>
      {caption && !question && (
        <p class={isExplained ? "caption long" : "caption"} role="status">
          {caption}
        </p>
      )}
      {question && (
        <Keys
          keys={question.answers.map(([key]) => key)}
          onPress={(at) => inTurn(() => answer(question.answers[at][1]))}
        />
      )}
      {last > 0 && hasSteps && <Stepper step={step} last={last} onGo={(own) => amend({ step: own })} />}
      <div class="keys">{children}</div>
      {!question && wishes}
    </Mode>
  );
}
