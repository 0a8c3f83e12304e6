// Every backend on one puzzle, as bars.

import { useState } from "preact/hooks";

import { useWork } from "../engine/hooks.js";
import { Mode, Segments } from "../puzzle/controls.jsx";
import { Remark } from "../puzzle/remarks.jsx";
import { duration } from "../words.js";

/** @import {News, Result} from "../engine/answers.js" */
/** @import {Shown} from "../puzzle/shown.js" */
/** @typedef {{name: string, claims: Result}} Run */

const SECONDS_EACH = 3;
/** A bar of no length stands for this. */
const LEAST_SECONDS = 1e-5;

/** @param {{runs: Run[]}} props */
function Bars({ runs }) {
  const length = (/** @type {Run} */ { claims: { seconds = 0 } }) =>
    Math.log(Math.max(seconds, 2 * LEAST_SECONDS) / LEAST_SECONDS);
  const longest = Math.max(...runs.map(length));
  return (
    <div class="bars">
      {runs.map((run) => (
        <>
          <span>{run.name === "auto" ? "the default" : run.name}</span>
          <div
            class={run.claims.stopped ? "bar cut" : "bar"}
            style={{ width: `${(100 * length(run)) / longest}%` }}
          />
          <span>{run.claims.stopped ? "did not finish" : duration(run.claims.seconds ?? 0)}</span>
        </>
      ))}
    </div>
  );
}

/** @param {{runs: Run[], agree: boolean}} props */
function Verdict({ runs, agree }) {
  // The default is one of the others again.
  const finished = runs.filter(({ name, claims }) => name !== "auto" && !claims.stopped).length;
  if (!agree)
    return (
      <Remark message={{ text: "The backends disagree, which is a fault in the engine." }} tone="problem" />
    );
  if (finished < 2)
    return (
      <p class="claim">
        {finished ? "Only one backend" : "No backend"} finished by itself, so there is nothing to compare.
      </p>
    );
  return <p class="claim good">✓ The {finished} backends that finished agree.</p>;
}

/** @param {{runs: Run[], running?: string} | undefined} gathered @param {News} news */
const gather = (gathered, { run, running }) => ({
  running,
  runs: [...(gathered?.runs ?? []), ...(run ? [run] : [])],
});

/** @param {Shown & {children: import("preact").ComponentChildren}} props */
export function Compare({ source, about, children }) {
  const [wish, setWish] = useState("solve");
  const work = useWork("compare", source, { wish, seconds: SECONDS_EACH }, gather);
  const { runs = [], running } = work.gathered ?? {};
  const message = (
    <>
      {work.isRunning && <p>Running {running ?? "the backends"}…</p>}
      {work.isStopped && <p>The comparison was stopped.</p>}
      {work.error && <Remark message={work.error} tone="problem" />}
      {work.value && <Verdict runs={runs} agree={work.value.agree} />}
      <p class="note">
        Each backend gets {SECONDS_EACH} s. The bars are on a logarithmic scale, and shorter is faster.
      </p>
    </>
  );
  return (
    <Mode stage={<Bars runs={runs} />} message={message}>
      <div class="keys">
        {work.isRunning ? (
          <button onClick={work.stop}>Stop</button>
        ) : (
          <button onClick={work.again}>Run again</button>
        )}
      </div>
      {about?.counts && (
        <Segments
          label="Task"
          options={Object.entries({ solve: "Solving", count: "Counting" })}
          value={wish}
          onChoose={setWish}
        />
      )}
      {children}
    </Mode>
  );
}
