// What is known of the way to win a game.

import { useRef } from "preact/hooks";

import { useAnswer } from "../engine/hooks.js";
import { solver } from "../engine/lanes.js";
import { counted, grouped } from "../words.js";

/** @import {Advice, Source, View} from "../engine/answers.js" */

/**
 * The advice after some `moves`, which is not asked for while they are null. It keeps to one way for as
 * long as the player does, so that hints which are not proved best cannot go in circles.
 * @param {Source} source @param {number[][] | null} moves @param {number} seconds
 * @returns {Advice | undefined}
 */
export function useAdvice(source, moves, seconds) {
  const plan = useRef(
    /** @type {{source?: Source, from: number, all: string[], advice: Advice}} */ ({
      from: 0,
      all: [],
      advice: {},
    }),
  );
  const { from, all, advice } = plan.current;
  const isOnWay =
    moves &&
    plan.current.source === source &&
    moves.length >= from &&
    moves.length < all.length &&
    moves.every((move, at) => String(move) === all[at]);
  const { value, error } = useAnswer(
    solver,
    "advise",
    source,
    moves && !isOnWay ? { spots: moves.flat(), seconds } : null,
  );
  if (moves && value?.way)
    plan.current = { source, from: moves.length, all: [...moves, ...value.way].map(String), advice: value };
  if (!isOnWay) return error ? {} : value;
  const made = moves.length - from;
  return {
    ...advice,
    way: advice.way?.slice(made),
    fewest: advice.fewest && Math.max(0, advice.fewest - made),
  };
}

/** @param {Advice | undefined} advice */
export function stillNeeded(advice) {
  const { way, fewest, isUnfinished, lost } = advice ?? {};
  if (!advice) return "Thinking…";
  if (lost) return `This can no longer be won: ${lost}.`;
  if (!way) return "No way to win is known. Hint thinks for longer.";
  if (fewest === undefined) return `Still needed: ${isUnfinished ? "at least " : ""}${grouped(way.length)}`;
  return `Fewest still needed: ${fewest < way.length ? `${grouped(fewest)} to ` : ""}${grouped(way.length)}`;
}

/** @param {View} view @param {Advice | undefined} best The advice at the start. */
export function win({ movesMade: moves, unit }, best) {
  const [won, { way, fewest }] = [`Won in ${counted(moves, unit)}`, best ?? {}];
  if (!way || fewest === undefined) return `${won}.`;
  if (moves === fewest) return `${won}, which is the fewest.`;
  const most = Math.min(moves, way.length);
  return `${won}. The fewest is ${fewest < most ? `from ${grouped(fewest)} to ` : ""}${grouped(most)}.`;
}
