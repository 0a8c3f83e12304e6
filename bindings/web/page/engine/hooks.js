// The engine's answers, for components.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";

import { messageOf, solver } from "./lanes.js";

/** @import {Answers, Message, News, Source} from "./answers.js" */
/** @import {Lane} from "./lanes.js" */

/**
 * The answer to a question, which is not asked while `fields` is null. Until it has come, `latest` is
 * the answer to the question before, so that a board does not flicker.
 * @template {keyof Answers} Task
 * @param {Lane} lane
 * @param {Task} task
 * @param {Source} source
 * @param {object | null} fields
 * @returns {{value?: Answers[Task], latest?: Answers[Task], error?: Message}}
 */
export function useAnswer(lane, task, source, fields) {
  const question = useMemo(() => ({}), [source, JSON.stringify(fields)]);
  const [state, setState] = useState(
    /** @type {{question?: object, value?: Answers[Task], error?: Message}} */ ({}),
  );
  useLayoutEffect(() => {
    const stop = new AbortController();
    if (fields)
      lane.ask(task, source, fields, stop).then(
        (value) => setState({ question, value }),
        (error) => setState({ question, error: messageOf(error) }),
      );
    return () => stop.abort();
  }, [question]);
  return { ...(state.question === question && state), latest: state.value };
}

/** The last work that was finished, so that a look at another mode does not lose it.
 * @type {{source?: Source, key?: string, state?: object}} */
let finished = {};

/**
 * Long work, which can be stopped. `fold` gathers its news.
 * @template {keyof Answers} Task
 * @template Gathered
 * @param {Task} task
 * @param {Source} source
 * @param {object} fields
 * @param {(gathered: Gathered | undefined, news: News) => Gathered} fold
 */
export function useWork(task, source, fields, fold) {
  /** @typedef {{work?: object, value?: Answers[Task], error?: Message, gathered?: Gathered, isStopped?: boolean}} State */
  const [round, setRound] = useState(0);
  const key = JSON.stringify([task, fields]);
  const work = useMemo(() => new AbortController(), [source, key, round]);
  const [latest, setState] = useState(/** @type {State} */ ({}));
  useLayoutEffect(() => {
    /** @type {State} */
    let state = { work };
    const update = (/** @type {State} */ changes) => setState((state = { ...state, ...changes }));
    const end = (/** @type {State} */ changes) => {
      update(changes);
      finished = { source, key, state };
    };
    if (finished.source === source && finished.key === key) return update({ ...finished.state, work });
    const onNews = (/** @type {News} */ news) => update({ gathered: fold(state.gathered, news) });
    solver.ask(task, source, fields, { signal: work.signal, onNews }).then(
      (value) => end({ value }),
      (error) => end({ error: messageOf(error) }),
    );
    // What was found before the work was left is kept as well.
    work.signal.addEventListener("abort", () => {
      const isOver = state.value || state.error;
      if (!isOver && (work.signal.reason === "stop" || state.gathered)) end({ isStopped: true });
    });
    return () => work.abort();
  }, [work]);
  const state = latest.work === work ? latest : {};
  const again = () => {
    finished = {};
    setRound(round + 1);
  };
  return {
    ...state,
    isRunning: !state.value && !state.error && !state.isStopped,
    stop: () => work.abort("stop"),
    again,
  };
}
