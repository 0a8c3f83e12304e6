// Every backend on one puzzle, as bars.

import { box, button, choice, el, fill, line, problem } from "./dom.js";
import { Stopped, solver } from "./engine.js";
import { duration } from "./words.js";

const SECONDS_EACH = 3;
/** A bar of no length stands for this. */
const LEAST_SECONDS = 1e-5;

/** @param {{name: string, claims: {seconds: number, stopped: string | null}}[]} runs */
function bars(runs) {
  const length = (/** @type {number} */ seconds) =>
    Math.log(Math.max(seconds, 2 * LEAST_SECONDS) / LEAST_SECONDS);
  const longest = Math.max(...runs.map(({ claims }) => length(claims.seconds)));
  const rows = runs.flatMap(({ name, claims: { seconds, stopped } }) => {
    const bar = box(stopped ? "bar cut" : "bar");
    bar.style.width = `${(100 * length(seconds)) / longest}%`;
    return [
      el("span", {}, name === "auto" ? "the default" : name),
      bar,
      el("span", {}, stopped ? "did not finish" : duration(seconds)),
    ];
  });
  return box("bars", ...rows);
}

/** @param {HTMLElement} output @param {import("./engine.js").Source} source @param {string} wish */
export async function compare(output, source, wish) {
  solver.stop();
  /** @type {Parameters<typeof bars>[0]} */
  const runs = [];
  const body = box("stack");
  const tabs = Object.entries({ solve: "Solving", count: "Counting" }).map(([own, face]) =>
    choice(face, own === wish, () => compare(output, source, own)),
  );
  fill(
    output,
    box("row", ...tabs),
    body,
    line(
      "note",
      `Each backend gets ${SECONDS_EACH} s. The bars are on a logarithmic scale, and shorter is faster.`,
    ),
  );
  const [chart, doing] = [box(""), line("")];
  const ending = el(
    "div",
    { className: "row", role: "status" },
    doing,
    button("Stop", () => solver.stop()),
  );
  fill(body, chart, ending);
  try {
    const { agree } = await solver.ask(
      "compare",
      { source, wish, seconds: SECONDS_EACH },
      ({ running, run }) => {
        if (running) doing.textContent = `Running ${running}…`;
        if (run && runs.push(run)) fill(chart, bars(runs));
      },
    );
    fill(
      ending,
      agree
        ? line("claim good", "✓ The backends agree.")
        : problem("The backends disagree, which is a fault in the engine."),
    );
  } catch (error) {
    fill(ending, error instanceof Stopped ? line("", "You stopped the comparison.") : problem(error));
  }
}
