// The text editor, which is CodeMirror. It has no history of its own, as the page's covers it.

import { defaultKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { StreamLanguage, bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

import { help } from "./help.js";
import { laterSlips } from "./slips.js";

/** @import {Text} from "@codemirror/state" */
/** @import {Message, Schema} from "../engine/answers.js" */

// The lines of any other text may be the rows of a grid, so they are not wrapped.
const [JSON_LANGUAGE, TOML_LANGUAGE] = [json(), StreamLanguage.define(toml)].map((own) => [
  own,
  EditorView.lineWrapping,
]);

/** @param {string} text */
function languageOf(text) {
  const start = text.slice(0, 2000);
  return /^\s*\{/.test(start) ? JSON_LANGUAGE : /^(name|puzzle)\s*=/m.test(start) ? TOML_LANGUAGE : null;
}

/** The word or sign that an error is at, or its whole line.
 * @param {Text} doc @param {Message} error */
function rangeOf(doc, { line, column }) {
  const own = doc.line(Math.min(doc.lines, line ?? 1));
  if (!column) return { from: own.from, to: own.to };
  // The engine counts characters, of which some are two units here.
  const before = [...own.text.slice(0, 2 * column)].slice(0, column - 1).join("").length;
  const [word = ""] = own.text.slice(before).match(/^("[^"]*"|[\w-]+|.)/u) ?? [];
  return { from: own.from + before, to: own.from + before + word.length };
}

export class TextEditor {
  #view;
  #language = new Compartment();
  #text = "";
  /** @type {Schema | undefined} */
  #schema;
  /** Typing is not interrupted by scrolling to an error. */
  #isTyped = false;
  /** @type {unknown} */
  #request;

  /** @param {HTMLElement} parent @param {string} label @param {(text: string, how: {isPasted: boolean, isNew: boolean}) => void} onType */
  constructor(parent, label, onType) {
    const listener = EditorView.updateListener.of(
      ({ docChanged, changes, startState, state, transactions }) => {
        if (!docChanged || transactions.some((own) => own.annotation(Transaction.remote))) return;
        const isPasted = transactions.some(
          (own) => own.isUserEvent("input.paste") || own.isUserEvent("input.drop"),
        );
        let kept = 0;
        changes.iterGaps(
          (from, _, length) => (kept += startState.sliceDoc(from, from + length).trim().length),
        );
        this.#text = state.doc.toString();
        this.#isTyped = !isPasted && kept > 0;
        onType(this.#text, { isPasted, isNew: kept === 0 });
      },
    );
    const attributes = EditorView.contentAttributes.of({ "aria-label": label });
    const basics = [
      lineNumbers(),
      lintGutter(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      keymap.of(defaultKeymap),
    ];
    this.#view = new EditorView({
      parent,
      extensions: [basics, this.#language.of([]), help(() => this.#schema), attributes, listener],
    });
  }

  /** @param {string} text @param {Schema | undefined} schema */
  show(text, schema) {
    const [{ state }, language] = [this.#view, languageOf(text)];
    this.#schema = schema;
    if (text !== this.#text) {
      // Only what differs is replaced, so that an undo leaves the cursor at the change.
      const [old, next] = [state.doc.toString(), text.replace(/\r\n?/g, "\n")];
      let [from, after] = [0, 0];
      const most = Math.min(old.length, next.length);
      while (from < most && old[from] === next[from]) from++;
      while (after < most - from && old.at(-1 - after) === next.at(-1 - after)) after++;
      const changes = { from, to: old.length - after, insert: next.slice(from, next.length - after) };
      const selection = { anchor: old ? next.length - after : 0 };
      this.#view.dispatch({
        changes,
        selection,
        scrollIntoView: true,
        annotations: Transaction.remote.of(true),
      });
      [this.#text, this.#isTyped] = [text, false];
    }
    if (this.#language.get(state) !== language)
      this.#view.dispatch({ effects: this.#language.reconfigure(language ?? []) });
  }

  /** Marks the errors and scrolls to the first. A new `request` also puts the cursor there.
   * @param {Message[]} errors @param {unknown} request @param {boolean} isCollection */
  mark(errors, request, isCollection) {
    const { state } = this.#view;
    const unique = errors.filter((own, at) => errors.findIndex(({ text }) => text === own.text) === at);
    const known = unique.map((own) => ({ ...rangeOf(state.doc, own), message: own.text }));
    const line = !isCollection && this.#language.get(state) === JSON_LANGUAGE && unique[0]?.line;
    const marks = [...known, ...(line ? laterSlips(state.doc, line) : [])].map((own) => ({
      ...own,
      severity: /** @type {const} */ ("error"),
    }));
    this.#view.dispatch(setDiagnostics(state, marks));
    const isRequested = request && request !== this.#request;
    this.#request = request;
    if (marks.length === 0 || (this.#isTyped && !isRequested)) return;
    const [{ from }] = marks;
    this.#view.dispatch({
      effects: EditorView.scrollIntoView(from, { y: "center" }),
      ...(isRequested ? { selection: { anchor: from } } : {}),
    });
    if (isRequested) this.#view.focus();
  }

  destroy() {
    this.#view.destroy();
  }
}
