// Solving and counting: progress, and then just what is proved.

import { board } from "./board.js";
import { box, button, el, fill, line, picture, problem, save } from "./dom.js";
import { Stopped, quick, solver } from "./engine.js";
import { counted, duration, grouped, measure } from "./words.js";

/**
 * @typedef {object} Answer
 * @property {string} status
 * @property {string | null} [objective]
 * @property {string | null} [bound]
 * @property {boolean} [maximised]
 * @property {string | null} [count]
 * @property {string | null} [atLeast]
 * @property {boolean | null} [unique]
 * @property {string | null} [reason]
 * @property {string | null} [stopped]
 * @property {string} [backend]
 * @property {number} [seconds]
 * @property {number} [found]
 * @property {string} [text]
 * @property {string | null} [svg]
 * @property {number[][] | null} [way]
 */

/** @typedef {{first: number, keep: (step: number) => void}} Bookmark Where the steps begin, and who is told of each. */

/** @type {Record<string, string>} */
const STOPS = {
  interrupt: "You stopped the search.",
  "memory-limit": "The search ran out of memory.",
  "time-limit": "The search ran out of time.",
  "gave-up": "The proof is out of reach.",
};
const STEP_MILLISECONDS = 600;

/** @param {Answer} answer @param {string} puzzle */
function claim({ status, objective, bound, maximised, count, atLeast, unique, found = 1, way }, puzzle) {
  const isMoves = objective === String(way?.length);
  const value =
    objective && (isMoves ? counted(objective, "move") : `${measure(puzzle)} of ${grouped(objective)}`);
  if (status === "unsolvable") return "✗ There is no solution, and that is proved.";
  if (count) return `✓ Exactly ${counted(count, "solution")}.`;
  if (atLeast) return `At least ${counted(atLeast, "solution")}; the count is not complete.`;
  if (unique != null)
    return unique ? "✓ Unique: there is no other solution." : "Not unique: here are two solutions.";
  if (status === "optimal")
    return `✓ Solved with ${value}, which is proved ${isMoves ? "the fewest" : "the best"}.`;
  if (status === "solved") return found > 1 ? `✓ There are ${counted(found, "solution")}.` : "✓ Solved.";
  if (status === "unknown") return "No solution was found yet, and none is ruled out.";
  const limit = bound ? ` None is ${maximised ? "above" : "below"} ${grouped(bound)}.` : "";
  return value
    ? `The best so far has ${value}, and is not proved best.${limit}`
    : "Here is a solution, though the search did not finish.";
}

/** The moves of a solution, one position at a time.
 * @param {import("./engine.js").Source} source @param {number[][]} way @param {AbortSignal} signal
 * @param {Bookmark} bookmark */
function stepper(source, way, signal, bookmark) {
  const [stage, controls, caption] = [box("board still"), box("row"), el("span", { role: "status" })];
  const slider = el("input", {
    type: "range",
    max: String(way.length),
    value: "0",
    ariaLabel: "Move",
    oninput: () => go(slider.valueAsNumber),
  });
  let [at, timer] = [0, 0];
  /** @param {number} step @param {boolean} plays */
  async function go(step, plays = false) {
    clearTimeout(timer);
    at = slider.valueAsNumber = step;
    if (!signal.aborted) bookmark.keep(step);
    const goesOn = plays && step < way.length;
    caption.textContent = `${step} of ${counted(way.length, "move")} made`;
    fill(
      controls,
      button("◀ Back", () => go(step - 1), { disabled: step === 0 }),
      button(goesOn ? "Pause" : "Play all", () => go(step % way.length, !goesOn)),
      button("Next ▶", () => go(step + 1), { disabled: step === way.length }),
      caption,
    );
    if (goesOn) timer = setTimeout(() => signal.aborted || go(step + 1, true), STEP_MILLISECONDS);
    const { svg } = await quick.ask("view", { source, spots: way.slice(0, step).flat() });
    if (at === step && svg) board(stage, svg, way[step] ?? []);
  }
  go(Math.min(bookmark.first, way.length));
  return box(
    "stack",
    stage,
    line("note", "A solid frame marks what to choose next, and a dashed one what follows it."),
    slider,
    controls,
  );
}

/** @param {Answer} answer @param {import("./engine.js").Source} source @param {string} puzzle @param {AbortSignal} signal
 * @param {Bookmark} bookmark */
function shown(answer, source, puzzle, signal, bookmark) {
  const { status, reason, stopped, svg, text, way, backend, seconds } = answer;
  const tone = status === "unsolvable" ? "bad" : stopped ? "" : "good";
  const steps = way && way.length > 0 && stepper(source, way, signal, bookmark);
  const drawn = svg && picture(svg, "The solution, which is also given as text below");
  // Where the moves are the answer they come first, and else the finished picture does.
  const areMovesFirst = steps && answer.objective;
  // Where hidden items cut the moves short, the text says how to go on.
  const advice = text?.split("\n").find((own) => own.endsWith("solve again."));
  const fold = (/** @type {string} */ name, /** @type {Node} */ content) =>
    el("details", {}, el("summary", {}, name), content);
  const written =
    text &&
    !answer.count &&
    !answer.atLeast &&
    text.trim() !== `${status}: ${reason}` &&
    status !== "unknown" &&
    el("pre", { tabIndex: 0 }, text);
  return [
    el("p", { className: `claim ${tone}`, role: "status" }, claim(answer, puzzle)),
    reason && line("", `Why: ${reason}.`),
    areMovesFirst && advice && line("", advice),
    stopped && line("", STOPS[stopped]),
    areMovesFirst ? steps : drawn,
    !areMovesFirst && steps && fold("Step by step", steps),
    written && (drawn ? fold("As text", written) : written),
    box(
      "row",
      svg && button("Save picture", () => save(`${puzzle}.svg`, svg)),
      backend && line("note", `By ${backend} in ${duration(seconds ?? 0)}`),
    ),
  ];
}

/**
 * @param {HTMLElement} output
 * @param {import("./engine.js").Source} source
 * @param {"solve" | "unique" | "count"} wish
 * @param {string} puzzle
 * @param {AbortSignal} signal
 * @param {Bookmark} bookmark
 */
export async function solve(output, source, wish, puzzle, signal, bookmark) {
  /** @type {Answer} What is kept if the search is stopped. */
  let kept = { status: "unknown" };
  const [began, figures, bar] = [performance.now(), line(""), el("progress", { ariaLabel: "Progress" })];
  const tell = () => {
    const { objective, bound, atLeast } = kept;
    const known = [
      objective && `best so far ${grouped(objective)}`,
      bound && `bound ${grouped(bound)}`,
      atLeast && counted(atLeast, "solution"),
    ];
    figures.textContent = [`Working for ${((performance.now() - began) / 1000).toFixed(1)} s`, ...known]
      .filter(Boolean)
      .join(" · ");
  };
  const clock = setInterval(tell, 100);
  tell();
  fill(
    output,
    figures,
    bar,
    box(
      "row",
      button("Stop", () => solver.stop()),
    ),
  );
  try {
    const answer = await solver.ask("solve", { source, wish }, ({ best, progress }) => {
      if (best) kept = { ...kept, ...best, status: "feasible" };
      if (progress)
        kept = {
          ...kept,
          bound: progress.bound,
          atLeast: wish === "count" ? String(progress.solutions) : null,
        };
      if (progress?.share) bar.value = progress.share;
    });
    fill(output, ...shown(answer, source, puzzle, signal, bookmark));
  } catch (error) {
    // A bound in the news is only for display, so none is claimed.
    const rest = {
      ...kept,
      bound: null,
      atLeast: null,
      stopped: error instanceof Stopped ? "interrupt" : null,
    };
    const tally = kept.atLeast && line("", `About ${counted(kept.atLeast, "solution")} had been counted.`);
    const left =
      kept.status === "feasible" || rest.stopped ? shown(rest, source, puzzle, signal, bookmark) : [];
    if (!signal.aborted)
      fill(
        output,
        !rest.stopped && problem(error),
        ...(tally && rest.stopped ? [line("claim", "The count was stopped."), tally] : left),
      );
  } finally {
    clearInterval(clock);
  }
}
