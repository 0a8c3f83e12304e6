// The engine cannot read on after a slip in the syntax of JSON, but the editor's own parser can.

import { jsonLanguage } from "@codemirror/lang-json";

/** @import {Text} from "@codemirror/state" */

/** A longer text would make typing slow. */
const LONGEST_CHECKED = 200_000;

/** The first slip on each line after that of the engine's error, if that is one of syntax.
 * @param {Text} doc @param {number} errorLine @returns {{from: number, to: number, message: string}[]} */
export function laterSlips(doc, errorLine) {
  if (doc.length > LONGEST_CHECKED) return [];
  const text = doc.toString();
  const [slips, open] = [new Map(), { "[": 0, "{": 0 }];
  jsonLanguage.parser.parse(text).iterate({
    enter({ type, from, to }) {
      const { number } = doc.lineAt(from);
      if (type.isError && !slips.has(number)) slips.set(number, { from, to });
      if (type.name === "[" || type.name === "]") open["["] += type.name === "[" ? 1 : -1;
      if (type.name === "{" || type.name === "}") open["{"] += type.name === "{" ? 1 : -1;
    },
  });
  // After a lost bracket or quote, sound lines would be marked too.
  const quotes = text.replace(/\\./g, "").split('"').length - 1;
  if (!slips.has(errorLine) || open["["] || open["{"] || quotes % 2) return [];
  const message = "This is not JSON. A comma, a colon or quotes may be missing or misplaced.";
  return [...slips].filter(([line]) => line > errorLine).map(([, range]) => ({ ...range, message }));
}
