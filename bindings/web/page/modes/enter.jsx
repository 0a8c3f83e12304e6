// Entering a puzzle by touch, with the tools that the engine describes.

import { useRef, useState } from "preact/hooks";

import { Board } from "../board/board.jsx";
import { useTyping } from "../board/typing.js";
import { useAnswer } from "../engine/hooks.js";
import { quick } from "../engine/lanes.js";
import { Choice, Keys, Mode, NumberField, Segments } from "../puzzle/controls.jsx";
import { Remark, Remarks } from "../puzzle/remarks.jsx";
import { amend, change, current, inTurn, rewriting, sourceOf } from "../state/store.js";
import { sentence } from "../words.js";

/** @import {Edit, Widget} from "../engine/answers.js" */
/** @import {Shown} from "../puzzle/shown.js" */
/** @import {State} from "../state/state.js" */

/** Each digit of a number is applied to the state before the first, so that 1 on the way to 12 cuts nothing off.
 * @type {{tag?: string, state?: State}} */
let base = {};

/** The choices in which the player may have named hidden items.
 * @param {State} state */
const answeredIn = ({ done, spots }) => (done.length > 0 ? done : spots);

/** Returns why the edit changes nothing, if the engine says that.
 * @param {Edit} edit @param {string} [tag] @param {Partial<State>} [kept] What the edit leaves as it is. */
export async function applyEdit(edit, tag, kept) {
  const before = current();
  if (!tag || tag !== base.tag) base = { tag, state: before };
  const { state = before } = base;
  const {
    changed,
    selection = {},
    refusal,
  } = await quick.ask("edit", sourceOf(state), {
    selection: state.selection,
    edit,
    spots: kept ? [] : answeredIn(state),
  });
  if (current().text !== before.text) return null;
  if (changed) change({ ...rewriting(changed), selection, ...kept }, tag);
  else if (state.text !== before.text) change(state, tag);
  else amend({ selection });
  return refusal ?? null;
}

/** @param {{widget: Widget, onSet: (value: number, tag?: string) => void}} props */
function Setting({ widget, onSet }) {
  const { name } = widget;
  if (widget.type === "number") return <NumberField {...widget} onSet={onSet} />;
  if (widget.type === "choice") return <Choice {...widget} onChoose={onSet} />;
  if (widget.type === "command") return <button onClick={() => onSet(0)}>{name}</button>;
  return (
    <label class="field">
      <span>{name}</span>
      <input
        type="checkbox"
        checked={widget.value}
        onChange={({ currentTarget }) => onSet(Number(currentTarget.checked))}
      />
    </label>
  );
}

/** @param {Shown} shown */
export function Enter({ state, source, reading }) {
  const { latest, error } = useAnswer(quick, "edit", source, {
    selection: state.selection,
    spots: answeredIn(state),
  });
  const [[refusal, setRefusal], [showsSettings, setShowsSettings]] = [
    useState(/** @type {string | null} */ (null)),
    useState(false),
  ];
  const firstText = useRef(state.text);
  /** @type {(edit: Edit, tag?: string) => Promise<void>} */
  const apply = async (edit, tag) => setRefusal(await applyEdit(edit, tag));
  /** @type {(edit: Edit, tag?: string) => void} */
  const send = (edit, tag) => inTurn(() => apply(edit, tag));
  const { svg, panel, selection: { tool = 0, spots = [] } = {} } = latest ?? {};
  useTyping(
    panel?.keys.flatMap((keys, row) =>
      keys.map((key) => ({ ...key, press: () => apply({ key: [row, key.label] }) })),
    ) ?? [],
  );
  if (!svg || !panel)
    return <Mode isSteady stage={null} message={error && <Remark message={error} tone="problem" />} />;

  const stage = (
    <Board
      svg={svg}
      marks={{ chosen: spots, clash: panel.marked }}
      cursor={panel.hasCursor ? spots[0] : undefined}
      onTouch={(touch) => send({ touch })}
      onPoint={(point) => panel.hasCursor && send({ point })}
    />
  );
  const message = (
    <>
      {refusal && <p class="problem">{sentence(refusal)}</p>}
      <Remarks reading={reading} hasPlace={false} />
      {reading.comment && state.text === firstText.current && <p class="note">{reading.comment}</p>}
      <p>{panel.instructions}</p>
    </>
  );
  const hasKeys = panel.keys.length > 0 || panel.tools.length > 0;
  return (
    <Mode isSteady stage={stage} message={message}>
      <div class={showsSettings ? "pad folded" : "pad"}>
        {panel.tools.length > 0 && (
          <Segments
            label="Tool"
            options={panel.tools.map((name, at) => [at, name])}
            value={tool}
            onChoose={(own) => send({ tool: own })}
          />
        )}
        {panel.keys.map((keys, row) => (
          <Keys keys={keys} onPress={(at) => send({ key: [row, keys[at].label] })} />
        ))}
      </div>
      <div class={showsSettings || !hasKeys ? "settings" : "settings folded"}>
        {panel.widgets.map((widget) => (
          <Setting
            key={widget.name}
            widget={widget}
            onSet={(value, tag) => send({ set: [widget.name, value] }, tag)}
          />
        ))}
      </div>
      {hasKeys && panel.widgets.length > 0 && (
        <button class="fold" aria-expanded={showsSettings} onClick={() => setShowsSettings(!showsSettings)}>
          {showsSettings ? "Back to the keys" : "Size and settings"}
        </button>
      )}
    </Mode>
  );
}
