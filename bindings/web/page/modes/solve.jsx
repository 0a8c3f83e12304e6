// Solving, counting and explaining: progress, and then just what is proved.

import { useEffect, useState } from "preact/hooks";

import { useWork } from "../engine/hooks.js";
import { Segments } from "../puzzle/controls.jsx";
import { Remark, Remarks, Success, Worded } from "../puzzle/remarks.jsx";
import { amend, current, inTurn } from "../state/store.js";
import { counted, duration, grouped, sentence } from "../words.js";
import { STOPS, claim } from "./claims.js";
import { Compare } from "./compare.jsx";
import { applyEdit } from "./enter.jsx";
import { StartAgain } from "./play.jsx";
import { Steps } from "./steps.jsx";

/** @import {News, Result} from "../engine/answers.js" */
/** @import {Shown} from "../puzzle/shown.js" */
/** @typedef {Pick<News, "best" | "progress">} Gathered */

export const WISHES = {
  solve: "Answer",
  explain: "Explain",
  unique: "Unique?",
  count: "Count",
  compare: "Compare",
};

/** @param {{gathered?: Gathered, isCount: boolean}} props */
function Progress({ gathered: { best, progress } = {}, isCount }) {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const began = performance.now();
    const clock = setInterval(() => setSeconds((performance.now() - began) / 1000), 100);
    return () => clearInterval(clock);
  }, []);
  const figures = [
    `Working for ${seconds.toFixed(1)} s`,
    best?.objective && `best so far ${grouped(best.objective)}`,
    progress?.bound && `bound ${grouped(progress.bound)}`,
    isCount && progress && counted(progress.solutions, "solution"),
  ];
  return (
    <div aria-live="off">
      <p>{figures.filter(Boolean).join(" · ")}</p>
      <progress aria-label="Progress" value={progress?.share ?? undefined} />
    </div>
  );
}

/** @param {Shown & {result: Result}} props */
function Claim({ state, reading, about, result }) {
  const { reason, stopped, conflict = [], found = 0, frames = [] } = result;
  const [text, tone] = claim(
    result,
    about?.objective ?? "an objective",
    state.view === "solve" && state.done.length > 0,
  );
  return (
    <>
      {tone === "good" ? (
        <Success reading={reading} text={text} />
      ) : (
        <p class={`claim ${tone}`}>
          {tone === "bad" && "✗ "}
          {text}
        </p>
      )}
      <Remarks reading={{ ...reading, warnings: reading.warnings.filter((own) => own.isSlip) }} />
      {result.ignoresObjective && (
        <p>This takes every solution that keeps the rules, and not only the best ones.</p>
      )}
      {reason && (
        <p>
          <Worded text={`Why: ${reason}.`} />
        </p>
      )}
      {conflict.length > 0 && <p>These cannot all hold:</p>}
      {conflict.map((rule) => (
        <p class="listed">{rule}</p>
      ))}
      {stopped && <p>{STOPS[stopped]}</p>}
      {found > frames.length && <p>Only the first {grouped(frames.length)} are shown.</p>}
    </>
  );
}

/** @param {{result: Result}} props */
function Explained({ result: { reason, stopped, difficulty, frames = [] } }) {
  const steps = counted(frames.length, "step");
  if (reason || stopped)
    return <p class="claim">{`After ${steps}: ${stopped ? STOPS[stopped] : sentence(reason ?? "")}`}</p>;
  return <p class="claim good">{`✓ Solved in ${steps}, at a difficulty of ${difficulty}.`}</p>;
}

/** @param {Shown & {children: import("preact").ComponentChildren}} props */
function Search({ children, ...shown }) {
  const { state, source, reading } = shown;
  const [wish, done] = [state.view, state.view === "solve" ? state.done : []];
  const gather = (/** @type {Gathered | undefined} */ gathered, /** @type {News} */ news) => ({
    ...gathered,
    ...news,
  });
  const work = useWork(wish === "explain" ? "explain" : "solve", source, { wish, spots: done }, gather);
  const { best, progress } = work.gathered ?? {};
  // A bound in the news is only for display, so none is claimed.
  const rest = {
    status: best ? "feasible" : "unknown",
    ...best,
    stopped: work.isStopped ? "interrupt" : null,
  };
  const result = work.value ?? (work.isStopped || (work.error && best) ? rest : undefined);
  const isCutCount = work.isStopped && wish === "count";
  const message = (
    <>
      {work.isRunning && <Progress gathered={work.gathered} isCount={wish === "count"} />}
      {work.error && <Remark message={work.error} tone="problem" />}
      {isCutCount && (
        <p class="claim">
          The count was stopped{progress && `, at about ${counted(progress.solutions, "solution")}`}.
        </p>
      )}
      {result &&
        !isCutCount &&
        (wish === "explain" ? <Explained result={result} /> : <Claim {...shown} result={result} />)}
    </>
  );
  const { remedy } = reading;
  const credit = result?.backend && `${result.backend}, ${duration(result.seconds ?? 0)}`;
  return (
    <Steps {...shown} result={result} done={done} message={message} credit={credit} wishes={children}>
      {work.isRunning && <button onClick={work.stop}>Stop</button>}
      {work.isStopped && <button onClick={work.again}>Search again</button>}
      {result?.hasRemedy && remedy && (
        <button
          class="primary"
          onClick={() => inTurn(() => applyEdit({ set: [remedy, 0] }, undefined, { done: current().done }))}
        >
          {remedy}
        </button>
      )}
      {result?.status === "unsolvable" && done.length > 0 && <StartAgain spots={done} />}
    </Steps>
  );
}

/** @param {Shown} shown */
export function Solve(shown) {
  const { state, reading, about } = shown;
  /** @type {Record<string, boolean | undefined>} */
  const applies = {
    solve: true,
    explain: reading.hasLogic,
    unique: about?.counts,
    count: about?.counts,
    compare: true,
  };
  // A link, or the puzzle before in a collection, may have asked what does not apply.
  const isKnown = shown.isRead && about?.name === reading.puzzle;
  const view = isKnown && !applies[state.view] ? "solve" : state.view;
  const options = Object.entries(WISHES).filter(([own]) => applies[own]);
  const wishes = (
    <Segments
      label="Question"
      options={options}
      value={view}
      onChoose={(own) => amend({ view: own, step: null })}
    />
  );
  const Work = view === "compare" ? Compare : Search;
  return (
    <Work {...shown} state={{ ...state, view }}>
      {wishes}
    </Work>
  );
}
