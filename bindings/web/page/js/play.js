// Any game that the engine has. The page knows only the spots that were chosen.

import { board } from "./board.js";
import { box, button, el, fill, line, problem } from "./dom.js";
import { Stopped, quick, solver } from "./engine.js";
import { counted, grouped } from "./words.js";

/**
 * @typedef {{svg: string | null, instructions: string, moves: number[][], begun: number[], won: boolean, refusal: string | null, numbers: [number, number[]][]}} View
 * @typedef {{way?: number[][], fewest?: number, unfinished?: boolean, lost?: string}} Advice
 */

const THINKING_SECONDS = 3;

export class Game {
  #stage = box("board");
  #how = line("note");
  #status = el("div", { role: "status" });
  #controls = box("row");
  /** @type {View | null} */
  #view = null;
  /** @type {Advice | null} About the position after the last whole move. */
  #advice = null;
  #wantsHint = false;
  /** Choices are made one after another, however fast they come. */
  #turn = Promise.resolve();

  /**
   * @param {HTMLElement} output
   * @param {import("./engine.js").Source} source
   * @param {AbortSignal} signal
   * @param {(spots: number[]) => void} keep
   * @param {(model: string) => void} dealt
   */
  constructor(output, source, signal, keep, dealt) {
    this.source = source;
    this.signal = signal;
    this.keep = keep;
    this.dealt = dealt;
    addEventListener("keydown", (event) => this.#type(event), { signal });
    fill(output, this.#how, this.#stage, this.#status, this.#controls);
  }

  get #spots() {
    return this.#view ? [...this.#view.moves.flat(), ...this.#view.begun] : [];
  }

  get #isWon() {
    return this.#view?.won || this.#advice?.way?.length === 0;
  }

  /** Goes to the position after these choices, or after those that `spots` gives when its turn comes.
   * @param {number[] | (() => number[] | Promise<number[]>)} spots */
  go(spots) {
    this.#turn = this.#turn
      .then(() => (Array.isArray(spots) ? spots : spots()))
      .then((spots) => quick.ask("view", { source: this.source, spots }))
      .then((view) => this.#arrive(view))
      .catch((error) => void fill(this.#status, problem(error)));
  }

  /** @param {number[]} spots */
  #choose(spots) {
    this.go(() => [...this.#spots, ...(this.#isWon ? [] : spots)]);
  }

  /** A digit chooses what the game says, unless it is typed into the editor.
   * @param {KeyboardEvent} event */
  #type({ key, target, ctrlKey, metaKey }) {
    if (!/^\d$/.test(key) || ctrlKey || metaKey) return;
    if (target instanceof Element && target.closest('[aria-label="Your puzzle"]')) return;
    const cursor = target instanceof SVGElement ? Number(target.dataset.spot) : null;
    this.go(async () => {
      /** @type {View} */
      const { numbers } = await quick.ask("view", { source: this.source, spots: this.#spots, cursor });
      const typed = numbers.find(([number]) => String(number) === key);
      return [...this.#spots, ...(typed && !this.#isWon ? typed[1] : [])];
    });
  }

  /** @param {View} view */
  #arrive(view) {
    if (this.signal.aborted) return;
    const before = this.#view?.moves;
    this.#view = view;
    this.keep(this.#spots);
    if (before?.length !== view.moves.length) {
      // Keeping to one way keeps hints that are not proved best from going in circles.
      const { way = [], fewest } = this.#advice ?? {};
      const follows =
        way.length > 1 &&
        before?.length === view.moves.length - 1 &&
        String(way[0]) === String(view.moves.at(-1));
      this.#advice = follows ? { ...this.#advice, way: way.slice(1), fewest: fewest && fewest - 1 } : null;
      this.#wantsHint = false;
      if (!follows) this.#think(THINKING_SECONDS);
    }
    this.#draw();
  }

  /** @param {number} seconds */
  async #think(seconds) {
    solver.stop();
    try {
      this.#advice = await solver.ask("advise", {
        source: this.source,
        spots: this.#view?.moves.flat(),
        seconds,
      });
      this.#draw();
    } catch (error) {
      if (!(error instanceof Stopped)) fill(this.#status, problem(error));
    }
  }

  #hint() {
    this.#wantsHint = true;
    if (this.#advice && !this.#advice.way && !this.#advice.lost) {
      this.#advice = null;
      this.#think(10 * THINKING_SECONDS);
    }
    this.go(() => this.#view?.moves.flat() ?? []);
  }

  #undo() {
    this.go(() => this.#view?.moves.slice(0, this.#view.begun.length > 0 ? undefined : -1).flat() ?? []);
  }

  async #deal() {
    solver.stop();
    fill(
      this.#status,
      line("", "Dealing…"),
      button("Stop", () => this.#think(THINKING_SECONDS)),
    );
    try {
      this.dealt(
        (
          await solver.ask("deal", {
            source: this.source,
            seed: crypto.getRandomValues(new Uint32Array(1))[0],
          })
        ).model,
      );
    } catch (error) {
      if (!(error instanceof Stopped)) fill(this.#status, problem(error));
    }
  }

  #needed() {
    const { way, fewest, unfinished, lost } = this.#advice ?? {};
    if (!this.#advice) return "Thinking…";
    if (lost) return `This can no longer be won: ${lost}.`;
    if (!way) return "No way to win is known. Hint thinks for longer.";
    if (fewest === undefined) return `Still needed: ${unfinished ? "at least " : ""}${grouped(way.length)}`;
    return `Fewest still needed: ${fewest < way.length ? `${grouped(fewest)} to ` : ""}${grouped(way.length)}`;
  }

  #draw() {
    if (!this.#view) return;
    const { svg, instructions, moves, begun, refusal } = this.#view;
    const next = (this.#wantsHint && this.#advice?.way?.[0]) || [];
    const hinted = begun.every((spot, at) => next[at] === spot) ? next.slice(begun.length) : [];
    this.#how.textContent = svg ? instructions : "This board is too large to play here.";
    if (svg) board(this.#stage, svg, hinted, (spot) => this.#choose([spot]));
    const name = (/** @type {number} */ spot) =>
      this.#stage.querySelector(`[data-spot="${spot}"]`)?.ariaLabel?.split(/:|, from/)[0];
    fill(
      this.#status,
      this.#isWon
        ? line("claim good", `✓ Won in ${counted(moves.length, "move")}.`)
        : line("", `Moves: ${grouped(moves.length)} · ${this.#needed()}`),
      refusal && line("bad", `No: ${refusal}.`),
      hinted.length > 0 && line("", `Hint: choose ${hinted.map(name).join(", then ")}.`),
    );
    const isFresh = this.#spots.length === 0;
    fill(
      this.#controls,
      button("Hint", () => this.#hint(), { disabled: !!this.#isWon }),
      button("Undo", () => this.#undo(), { disabled: isFresh }),
      button("Restart", () => this.go([]), { disabled: isFresh }),
      button("New deal", () => this.#deal()),
    );
  }
}
