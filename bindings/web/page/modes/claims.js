// Just what is proved, in words.

import { counted, grouped } from "../words.js";

/** @import {Result} from "../engine/answers.js" */

export const NOTHING_TO_DO = "There is nothing to do, as the puzzle stands solved.";

/** @type {Record<string, string>} */
export const STOPS = {
  interrupt: "The search was stopped.",
  "memory-limit": "The search ran out of memory.",
  "time-limit": "The search ran out of time.",
  "gave-up": "The proof is out of reach.",
};

/**
 * @param {Result} result
 * @param {string} measure What the objective is called.
 * @param {boolean} isMidway Whether the result goes on from moves that were made.
 * @returns {[string, "good" | "bad" | "open"]}
 */
export function claim(result, measure, isMidway) {
  const { status, objective, bound, isMaximised, count, atLeast, unique, found = 1, way, unit } = result;
  const isMoves = unit && objective === String(way?.length);
  const whence = isMidway ? " from here" : "";
  const value = objective && (isMoves ? counted(objective, unit) : `${measure} of ${grouped(objective)}`);
  if (status === "unsolvable") return [`There is no solution${whence}, and that is proved.`, "bad"];
  if (count) return [`Exactly ${counted(count, "solution")}.`, "good"];
  if (atLeast) return [`At least ${counted(atLeast, "solution")}; the count is not complete.`, "open"];
  if (unique != null)
    return unique
      ? ["Unique: there is no other solution.", "good"]
      : ["Not unique: here are two solutions.", "open"];
  if (way && result.endsInQuestion)
    return [
      way.length > 0
        ? `Make ${counted(way.length, "move")}, and then say what you see.`
        : "Say what you see.",
      "open",
    ];
  if (way?.length === 0)
    return [isMidway ? "No move is left to make." : NOTHING_TO_DO, isMidway ? "good" : "open"];
  if (status === "optimal")
    return [`Solved${whence} with ${value}, which is proved ${isMoves ? "the fewest" : "the best"}.`, "good"];
  if (status === "solved" && !result.stopped)
    return [found > 1 ? `There are ${counted(found, "solution")}.` : "Solved.", "good"];
  if (status === "unknown") return ["No solution was found yet, and none is ruled out.", "open"];
  const limit = bound ? ` None is ${isMaximised ? "above" : "below"} ${grouped(bound)}.` : "";
  return [
    value
      ? `The best so far has ${value}, and is not proved best.${limit}`
      : "Here is what was found, though the search did not finish.",
    "open",
  ];
}
