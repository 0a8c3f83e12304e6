// Help from a puzzle's schema: its fields and their values are completed, and a field's meaning shows over it.

import { autocompletion } from "@codemirror/autocomplete";
import { hoverTooltip } from "@codemirror/view";

import catalogue from "../../generated/gallery.json";
import { plain } from "../words.js";

/** @import {Completion, CompletionContext} from "@codemirror/autocomplete" */
/** @import {Schema} from "../engine/answers.js" */

/** @type {Schema} What any model has, whatever its puzzle. */
const PUZZLE = {
  description: "The kind of puzzle.",
  oneOf: catalogue.puzzles.map((own) => ({ const: own.name, description: own.rules })),
};

/** The fields of a model and, with `isDeep`, those of its parts.
 * @param {Schema | undefined} schema @returns {Map<string, Schema>} */
function fieldsOf(schema, isDeep = false) {
  const parts = isDeep ? Object.values(schema?.$defs ?? {}) : [];
  return new Map([
    ...[...parts, schema].flatMap((own) => Object.entries(own?.properties ?? {})),
    ["puzzle", PUZZLE],
  ]);
}

/** @param {Schema | undefined} field @param {Schema | undefined} root @returns {Completion[]} */
function valuesOf(field, root, depth = 0) {
  if (!field || depth > 4) return [];
  const own = [field.const, ...(field.enum ?? [])].filter((value) => typeof value === "string");
  const inner = [
    root?.$defs?.[field.$ref?.split("/").at(-1) ?? ""],
    ...(field.oneOf ?? []),
    ...(field.anyOf ?? []),
  ];
  return [
    ...own.map((label) => ({ label, info: plain(field.description ?? "") })),
    ...inner.flatMap((part) => valuesOf(part, root, depth + 1)),
  ];
}

/** @param {CompletionContext} context @param {Schema | undefined} schema */
function complete({ state, pos }, schema) {
  const before = state.sliceDoc(Math.max(0, pos - 2000), pos);
  const [, name, value] = before.match(/([\w-]+)"?\s*[:=]\s*"([\w-]*)$/) ?? [];
  if (name)
    return {
      from: pos - value.length,
      options: valuesOf(fieldsOf(schema, true).get(name), schema),
      validFor: /^[\w-]*$/,
    };
  const [, key] = before.match(/[{,]\s*"([\w$-]*)$/) ?? [];
  // A string in a list is no field.
  const unclosed = (/** @type {RegExp} */ pair) => state.sliceDoc(0, pos).split(pair).length;
  if (
    key === undefined ||
    pos > 100_000 ||
    (before.match(/\{\s*"[\w$-]*$/) === null && unclosed(/\[/) > unclosed(/\]/))
  )
    return null;
  const fields = fieldsOf(schema, unclosed(/\{/) > unclosed(/\}/) + 1);
  const options = [...fields].map(([label, { description = "" }]) => ({ label, info: plain(description) }));
  return { from: pos - key.length, options, validFor: /^[\w$-]*$/ };
}

/** @param {() => Schema | undefined} schema */
export const help = (schema) => [
  autocompletion({ override: [(context) => complete(context, schema())], icons: false }),
  hoverTooltip(({ state }, pos) => {
    const word = state.wordAt(pos);
    const isField = word && /^"?\s*[:=]/.test(state.sliceDoc(word.to, word.to + 4));
    const description =
      isField && fieldsOf(schema(), true).get(state.sliceDoc(word.from, word.to))?.description;
    if (!description) return null;
    const dom = Object.assign(document.createElement("div"), {
      className: "field-help",
      textContent: plain(description),
    });
    return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
  }),
];
