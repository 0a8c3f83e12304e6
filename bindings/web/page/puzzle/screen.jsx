// The screen of one puzzle: its header, its modes, and the one that is chosen.

import { useEffect, useLayoutEffect } from "preact/hooks";

import { isForField } from "../board/typing.js";
import { engine } from "../engine/lanes.js";
import { Enter } from "../modes/enter.jsx";
import { Play } from "../modes/play.jsx";
import { Solve, WISHES } from "../modes/solve.jsx";
import { Text } from "../modes/text.jsx";
import { useValue } from "../observable.js";
import { UNPLAYED } from "../state/state.js";
import { amend, change, current, history, inTurn, travel } from "../state/store.js";
import { grouped, plain } from "../words.js";
import { Mode, NumberField, Segments } from "./controls.jsx";
import { Menu } from "./menu.jsx";
import { Remarks } from "./remarks.jsx";
import { useShown } from "./shown.js";

/** @import {Reading} from "../engine/answers.js" */
/** @import {Shown} from "./shown.js" */

/** @param {KeyboardEvent} event */
function travelByKey(event) {
  const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
  const steps = isCommand
    ? { z: event.shiftKey ? 1 : -1, y: 1 }[key]
    : key === "backspace" && !isForField(event) && -1;
  if (!steps || (event.target instanceof HTMLInputElement && isForField(event))) return;
  event.preventDefault();
  travel(steps);
}

/** @param {string} view @param {Reading} reading */
function modeOf(view, { hasEditor, hasGame, error }) {
  if (view === "play" && (hasGame || error)) return "play";
  if (Object.hasOwn(WISHES, view)) return "solve";
  return view === "text" || view === "rules" || !hasEditor ? "text" : "";
}

/** @param {Shown} shown */
function Modes(shown) {
  const { state, reading } = shown;
  const mode = modeOf(state.view, reading);
  /** @type {[string, string, unknown][]} */
  const modes = [
    ["", "Enter", reading.hasEditor],
    ["text", "Text", true],
    ["solve", "Solve", true],
    ["play", "Play", reading.hasGame || mode === "play" || (reading.error && shown.about?.deals)],
  ];
  const options = modes.flatMap(([view, face, isOffered]) =>
    isOffered ? [/** @type {[string, string]} */ ([view, face])] : [],
  );
  const leaf = (/** @type {number} */ number, /** @type {string} */ edit) =>
    change({ ...UNPLAYED, index: number - 1, selection: {}, puzzle: null }, edit);
  const Chosen = { "": Enter, text: Text, solve: Solve, play: Play }[mode];
  return (
    <>
      <nav>
        <Segments
          label="Mode"
          options={options}
          value={mode}
          onChoose={(view) => inTurn(() => amend({ view }))}
        />
        {reading.count > 1 && (
          <NumberField name="Puzzle" value={reading.index + 1} least={1} most={reading.count} onSet={leaf}>
            Puzzle, of {grouped(reading.count)}
          </NumberField>
        )}
      </nav>
      {reading.error && (mode === "solve" || mode === "play") ? (
        <Mode
          stage={<p class="note">The puzzle must be mended first.</p>}
          message={<Remarks reading={reading} />}
        />
      ) : (
        <Chosen {...shown} />
      )}
    </>
  );
}

export function PuzzleScreen() {
  const [{ states, at }, { module }, state] = [useValue(history), useValue(engine), current()];
  const shown = useShown(state);
  const about = shown?.about;
  const title = about?.title ?? "Your puzzle";

  useEffect(() => void (document.title = `${title} – Puzzle engine`), [title]);
  useLayoutEffect(() => {
    addEventListener("keydown", travelByKey);
    return () => removeEventListener("keydown", travelByKey);
  }, []);

  return (
    <main class="screen" aria-busy={!shown?.isRead}>
      <header>
        <a class="button icon" href="#" aria-label="All puzzles">
          ‹
        </a>
        <h1>{title}</h1>
        <button class="icon" aria-label="Undo" title="Undo" disabled={at < 1} onClick={() => travel(-1)}>
          ↶
        </button>
        <button
          class="icon"
          aria-label="Redo"
          title="Redo"
          disabled={at + 1 >= states.length}
          onClick={() => travel(1)}
        >
          ↷
        </button>
        {shown && <Menu {...shown} />}
      </header>
      {shown ? (
        <Modes {...shown} />
      ) : (
        <Mode stage={<p class="note">{module ? "Reading…" : "Loading the engine…"}</p>} message={null} />
      )}
      <aside class="note">
        <p>{plain(about?.schema.description ?? "")}</p>
      </aside>
    </main>
  );
}
