// The rules of a puzzle, its examples, and the ways to take it elsewhere.

import { render } from "preact";
import { useRef } from "preact/hooks";

import catalogue from "../../generated/gallery.json";
import { quick } from "../engine/lanes.js";
import { OpenButton, kindFileOf, saveFile } from "../files.jsx";
import { useValue } from "../observable.js";
import { BLANK, LONGEST_LINKED, UNPLAYED, link } from "../state/state.js";
import { change, current, inTurn, notice, rewriting, sourceOf } from "../state/store.js";
import { THEMES, chooseTheme, theme } from "../theme.js";
import { counted, plain } from "../words.js";
import { Choice } from "./controls.jsx";

/** @import {Shown} from "./shown.js" */

const FORMATS = ["by its content", ...catalogue.formats];

async function copyLink() {
  const state = current();
  if (state.text.length + (state.kind?.length ?? 0) > LONGEST_LINKED)
    throw new Error("This puzzle is too large for a link, so save the model.");
  const copying = navigator.clipboard?.writeText(new URL(link(state), location.href).href);
  const isCopied = await copying?.then(
    () => true,
    () => false,
  );
  notice.value = isCopied ? "The link is copied." : "Copy the address of this page: it holds the puzzle.";
}

/** What cannot be written as models is saved as it stands.
 * @param {Shown} shown */
async function saveModel({ state, source, reading }) {
  const models = await quick.ask("models", source).catch(() => null);
  const stem = (state.name ?? reading.puzzle ?? "puzzle").replace(/\.\w+$/, "");
  if (models) saveFile(`${stem}.${reading.count > 1 ? "jsonl" : "json"}`, models.text);
  else saveFile(state.name ?? `${stem}.txt`, state.text);
}

/** Makes a copy of a built-in kind the user's own.
 * @param {string} name @param {string} kind */
async function editRules(name, kind) {
  const { text } = await quick.ask("models", sourceOf(current()));
  const renamed = text.replace(/("puzzle"\s*:\s*")([^"]*)"/g, (all, key, own) =>
    own === name ? `${key}${own}.toml"` : all,
  );
  change({ ...rewriting({ text: renamed, kind }), view: "rules", puzzle: null });
}

/** @param {Shown} shown */
async function printSheet({ source, reading, about }) {
  const { svgs } = await quick.ask("sheet", source);
  if (svgs.length === 0) throw new Error("This puzzle has no picture to print.");
  const sheet =
    document.querySelector(".sheet") ??
    document.body.appendChild(Object.assign(document.createElement("div"), { className: "sheet" }));
  render(
    <>
      <h1>{about?.title}</h1>
      <p>{plain(about?.schema.description ?? "")}</p>
      {reading.count > 1 && (
        <p>{`${counted(svgs.length, "puzzle")} of ${reading.count}, from number ${reading.index + 1}.`}</p>
      )}
      {svgs.map((svg) => (
        <img alt="" src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />
      ))}
    </>,
    sheet,
  );
  await Promise.all([...sheet.querySelectorAll("img")].map((image) => image.decode()));
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
}

/** @param {Shown} shown */
export function Menu(shown) {
  const { state, source, reading, about } = shown;
  const [dialog, chosenTheme] = [useRef(/** @type {HTMLDialogElement | null} */ (null)), useValue(theme)];
  const close = () => dialog.current?.close();
  /** @param {string} face @param {() => unknown} action */
  const item = (face, action) => <button onClick={() => (close(), inTurn(action))}>{face}</button>;
  const kind = reading.isKind ? state.text : kindFileOf(state.text) && state.kind;
  const showExample = (/** @type {string} */ name) => async () =>
    change({ ...BLANK, ...(await quick.ask("example", { text: "" }, { name })) });
  return (
    <>
      <button class="icon" aria-label="Menu" title="Menu" onClick={() => dialog.current?.showModal()}>
        ⋯
      </button>
      <dialog ref={dialog} aria-label="Menu" onClick={({ target }) => target === dialog.current && close()}>
        <div>
          <p>
            {plain(about?.schema.description ?? "Type or paste a model, or any text that the engine reads.")}
          </p>
          {reading.comment && <p class="note">{reading.comment}</p>}
          <div class="items">
            {item("Copy link", copyLink)}
            {item("Save model", () => saveModel(shown))}
            {kind &&
              item("Save the kind file", () =>
                saveFile(kindFileOf(state.text) ?? reading.puzzle ?? "kind.toml", kind),
              )}
            {reading.svg && item("Print", () => printSheet(shown))}
            {!kind &&
              about?.kindText &&
              item("Edit the rules", () => editRules(about.name, about.kindText ?? ""))}
            {!state.text.trimStart().startsWith("{") &&
              !reading.error &&
              item("Write as a model", async () => change(rewriting(await quick.ask("models", source))))}
            <OpenButton onOpen={close} />
          </div>
          {!kind && about && (
            <div class="items">
              {about.examples.map((name) => item(`Example: ${name}`, showExample(name)))}
            </div>
          )}
          <Choice
            name="Format"
            options={FORMATS}
            value={Math.max(0, FORMATS.indexOf(state.format ?? ""))}
            onChoose={(at) =>
              change({ ...UNPLAYED, format: at > 0 ? FORMATS[at] : null, settings: {}, puzzle: null })
            }
          />
          <Choice
            name="Theme"
            options={THEMES}
            value={THEMES.indexOf(chosenTheme)}
            onChoose={(at) => chooseTheme(THEMES[at])}
          />
          <button class="primary" onClick={close}>
            Close
          </button>
        </div>
      </dialog>
    </>
  );
}
