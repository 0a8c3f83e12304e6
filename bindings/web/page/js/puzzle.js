// The screen of one puzzle: its editor on one side, and on the other what is done with it.

import { compare } from "./compare.js";
import { box, button, choice, counter, el, fill, line, menu, problem, save } from "./dom.js";
import { touchEditor } from "./editors/index.js";
import { textEditor } from "./editors/text.js";
import { quick, solver } from "./engine.js";
import { example } from "./gallery.js";
import { Game } from "./play.js";
import { solve } from "./solve.js";
import { fitsInLink, keep } from "./store.js";
import { sentence, title } from "./words.js";

/** @typedef {{puzzle: string, puzzles: number, model: string, warnings: string[], playable: boolean}} Reading */

const ACTIONS = { solve: "Solve", unique: "Unique?", count: "Count", play: "Play", compare: "Compare" };
/** These ask for one best solution, so the engine would refuse to count or list them. */
const UNCOUNTED = ["colour-sort", "fillit"];
/** How a model that the page has written is read. */
const AS_MODEL = { name: null, format: null, index: 0 };

export class PuzzlePage {
  #heading = box("");
  #tabs = box("row");
  #editor = box("stack");
  #remarks = box("stack");
  #tools = box("row");
  #actions = box("row");
  #result = box("stack");
  #said = el("p", { className: "note", role: "status" });
  /** @type {Reading | null} */
  #reading = null;
  /** @type {Promise<void>} */
  #read = Promise.resolve();
  /** Ends what is under way for the puzzle as it was. */
  #current = new AbortController();
  /** @type {(error: unknown) => Node | false} */
  #pointTo = () => false;

  /**
   * @param {import("./gallery.js").Puzzle[]} puzzles
   * @param {import("./store.js").State} state
   * @param {{name: string, content: Uint8Array} | null} opened A file, which stands for the text until that is edited.
   */
  constructor(puzzles, state, opened) {
    this.puzzles = puzzles;
    this.state = state;
    this.opened = opened;
    const own = el(
      "section",
      { className: "panel", ariaLabel: "Your puzzle" },
      this.#tabs,
      this.#editor,
      this.#remarks,
      this.#tools,
      this.#said,
    );
    const done = el(
      "section",
      { className: "panel answers", ariaLabel: "Answers" },
      this.#actions,
      this.#result,
    );
    this.element = box("", this.#heading, box("columns", own, done));
    if (state.name) this.#set({});
    this.#reread(true);
    this.#act(state.view);
  }

  async showAnswers() {
    await this.#read;
    this.#actions.scrollIntoView({ block: matchMedia("(min-width: 56rem)").matches ? "nearest" : "start" });
  }

  close() {
    this.#current.abort();
    this.element.remove();
    this.state = { ...this.state, text: null };
  }

  get #source() {
    const { text, name, format, index } = this.state;
    return { ...(this.opened ?? { name: name ?? "puzzle", content: text ?? "" }), format, index };
  }

  /** @param {Partial<import("./store.js").State>} changes */
  #set(changes) {
    if (this.state.text === null) return;
    Object.assign(this.state, changes);
    this.#said.textContent = keep(this.opened ? { ...this.state, format: null, index: 0 } : this.state)
      ? ""
      : "This puzzle is too large to outlast a reload, so save it.";
  }

  /** Takes up another puzzle, or the same one changed.
   * @param {Partial<import("./store.js").State>} changes @param {boolean} redraws */
  #change(changes, redraws) {
    if ("text" in changes && this.opened) [this.opened, changes.format, changes.index] = [null, null, 0];
    this.#set({ spots: [], step: 0, ...changes });
    this.#reread(redraws);
    this.#act(changes.view ?? "");
  }

  /** @param {boolean} redraws Whether the editor is built anew, which the change did not come from. */
  #reread(redraws) {
    const answer = quick.ask("read", { source: this.#source }).then(
      (/** @type {Reading} */ reading) => ({ reading, error: null }),
      (error) => ({ reading: null, error }),
    );
    const read = answer.then(({ reading, error }) => {
      if (read !== this.#read) return;
      this.#reading = reading;
      if (this.opened && reading) this.#set({ text: reading.model });
      if (redraws) this.#drawEditor();
      else if (this.isTyping)
        this.#tabs.hidden = !touchEditor(reading?.model ?? this.state.text ?? "", () => {});
      const isBlank = !this.opened && !this.state.text?.trim();
      const warnings = (reading?.warnings ?? []).map((warning) => line("warning", warning));
      fill(
        this.#remarks,
        ...(error && !isBlank ? [problem(error), !this.opened && this.#pointTo(error)] : warnings),
      );
      this.#drawFrame();
    });
    this.#read = read;
  }

  #drawEditor() {
    const text = this.state.text ?? "";
    // A model that is typed over a file of another format is no longer of that.
    const edited = (/** @type {string} */ text) =>
      this.#change(text.trimStart().startsWith("{") ? { text, name: null } : { text }, false);
    const touched = (/** @type {string} */ text) => this.#change({ text, ...AS_MODEL }, false);
    const touch = touchEditor(this.#reading?.model ?? text, touched);
    const typed = touch && !this.state.isTyped ? null : textEditor(text, edited);
    this.#pointTo = typed?.pointTo ?? (() => false);
    const switchTo = (/** @type {boolean} */ isTyped) => () => {
      this.#set({ isTyped });
      this.#drawEditor();
      this.#drawFrame();
    };
    fill(this.#tabs, choice("By touch", !typed, switchTo(false)), choice("As text", !!typed, switchTo(true)));
    fill(this.#editor, typed?.element ?? touch);
    this.#tabs.hidden = !touch;
    this.isTyping = !!typed;
  }

  /** All but the editor and the result. */
  #drawFrame() {
    const reading = this.#reading;
    const puzzle = this.puzzles.find(({ name }) => name === reading?.puzzle);
    if (puzzle || !this.#heading.hasChildNodes()) {
      const name = puzzle ? title(puzzle.name) : "Your puzzle";
      document.title = `${name} – Puzzle engine`;
      fill(
        this.#heading,
        el("h1", {}, name),
        line(
          "lead",
          puzzle ? sentence(puzzle.rules) : "Paste a model, or any text that the command line reads.",
        ),
      );
    }
    const formats = new Set(["by its content", ...this.puzzles.flatMap(({ formats }) => formats)]);
    const [usual] = formats;
    const load = (/** @type {string} */ name) =>
      example(name).then(({ model }) => this.#change({ text: model, ...AS_MODEL }, true));
    const count = Math.max(reading?.puzzles ?? 1, this.state.index + 1);
    fill(
      this.#tools,
      count > 1 &&
        counter(`Puzzle, of ${count}`, this.state.index + 1, [1, count], (number) =>
          this.#change({ index: number - 1 }, true),
        ),
      (this.isTyping || !!this.opened) &&
        menu("Format", [...formats], this.state.format ?? usual, (format) =>
          this.#change({ format: format === usual ? null : format }, true),
        ),
      puzzle && puzzle.examples.length > 1 && menu("Example", ["choose…", ...puzzle.examples], "", load),
      button("Copy link", () => this.#copyLink()),
      button("Save model", () => reading && save(`${reading.puzzle}.json`, reading.model), {
        disabled: !reading,
      }),
    );
    const actions = Object.entries(ACTIONS).filter(([view]) =>
      view === "play"
        ? reading?.playable
        : !(["unique", "count"].includes(view) && UNCOUNTED.includes(reading?.puzzle ?? "")),
    );
    const press = (/** @type {string} */ view) => {
      this.#set({ step: 0 });
      this.#act(view);
      this.showAnswers();
    };
    fill(
      this.#actions,
      ...actions.map(([view, face]) => button(face, () => press(view), { disabled: !reading, value: view })),
    );
    this.#markAction();
  }

  /** Sets apart the action that is shown, or else the usual one. */
  #markAction() {
    for (const action of this.#actions.querySelectorAll("button")) {
      action.classList.toggle("primary", action.value === (this.state.view || "solve"));
      action.ariaCurrent = String(action.value === this.state.view);
    }
  }

  async #copyLink() {
    const copied =
      fitsInLink(this.state) &&
      (await navigator.clipboard?.writeText(location.href).then(
        () => true,
        () => false,
      ));
    const otherwise = fitsInLink(this.state)
      ? "Copy the address of this page: it holds the puzzle."
      : "This puzzle is too large for a link, so save the model.";
    this.#said.textContent = copied ? "The link is copied." : otherwise;
  }

  /** @param {string} view */
  async #act(view) {
    this.#current.abort();
    solver.stop();
    const { signal } = (this.#current = new AbortController());
    const output = box("stack");
    fill(this.#result, output);
    if (view !== this.state.view) this.#set({ view });
    this.#markAction();
    await this.#read;
    const [reading, source] = [this.#reading, this.#source];
    if (signal.aborted || !reading) return;
    if (view === "play" && reading.playable) {
      const dealt = (/** @type {string} */ text) => this.#change({ text, ...AS_MODEL, view }, true);
      new Game(output, source, signal, (spots) => this.#set({ spots }), dealt).go(this.state.spots);
    } else if (view === "compare") {
      compare(output, source, "solve");
    } else if (view === "solve" || view === "unique" || view === "count") {
      solve(output, source, view, reading.puzzle, signal, {
        first: this.state.step,
        keep: (step) => this.#set({ step }),
      });
    } else {
      fill(output, line("note", "Enter your puzzle, and press Solve."));
    }
  }
}
