// The engine stops at a model's first error. Its schema finds the other fields that are unknown or of a
// wrong type.

import { Validator } from "@cfworker/json-schema";
import { jsonLanguage } from "@codemirror/lang-json";

/** @import {Schema} from "../engine/answers.js" */
/** @typedef {ReturnType<typeof jsonLanguage.parser.parse>["topNode"]} Node */

/** A longer text would make typing slow. */
const LONGEST_CHECKED = 200_000;
/** These only say that something within has failed. */
const SUMMARIES = /^(properties|additionalProperties|items|prefixItems|\$ref|allOf|required)$/;
const VALUES = /^(Object|Array|String|Number|True|False|Null)$/;

/** The value that a JSON pointer leads to, or its name if that is wanted.
 * @param {string} text @param {Node} root @param {string} pointer @param {boolean} isName */
function nodeAt(text, root, pointer, isName) {
  let [node, name] = [root.firstChild, root.firstChild];
  for (const part of pointer.split("/").slice(1)) {
    const step = decodeURI(part).replaceAll("~1", "/").replaceAll("~0", "~");
    const children = [];
    for (let child = node?.firstChild; child; child = child.nextSibling) children.push(child);
    const isNamed = (/** @type {Node} */ { firstChild: key }) =>
      key && JSON.parse(text.slice(key.from, key.to)) === step;
    const property = node?.getChildren("Property").find(isNamed);
    name = property?.firstChild ?? null;
    node = property?.lastChild ?? children.filter((own) => VALUES.test(own.name))[Number(step)];
  }
  return isName ? name : node;
}

/** @param {string} text @param {Schema} schema @returns {{from: number, to: number, message: string}[]} */
export function faultsOf(text, schema) {
  let model;
  try {
    model = text.length <= LONGEST_CHECKED && JSON.parse(text);
  } catch {
    // The engine has marked the place where the JSON breaks off.
  }
  if (!model?.puzzle) return [];
  const validator = new Validator(/** @type {object} */ (structuredClone(schema)), "2020-12", false);
  const errors = validator
    .validate(model)
    .errors.filter((own) => !SUMMARIES.test(own.keyword) && !/\/(any|one)Of\//.test(own.keywordLocation));
  const root = jsonLanguage.parser.parse(text).topNode;
  return errors.flatMap(({ keyword, instanceLocation: place, error }) => {
    const isUnknown = keyword === "false";
    // A known field with a fault in it is listed as unknown too.
    const isWithin = (/** @type {(typeof errors)[0]} */ own) =>
      own.instanceLocation.startsWith(`${place}/`) ||
      (own.instanceLocation === place && own.keyword !== "false");
    const node = place !== "#/puzzle" && nodeAt(text, root, place, isUnknown);
    if (!node || (isUnknown && errors.some(isWithin))) return [];
    const message = isUnknown
      ? "There is no such field."
      : /Of$/.test(keyword)
        ? "This is not a value that the field takes."
        : error;
    return [{ from: node.from, to: node.to, message }];
  });
}
