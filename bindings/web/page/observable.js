// A value that lives outside the components, and that they can follow.

import { useLayoutEffect, useReducer } from "preact/hooks";

/** @template Value */
export class Observable {
  /** @type {Set<() => void>} */
  #listeners = new Set();
  #value;

  /** @param {Value} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    this.#value = value;
    this.#listeners.forEach((listener) => listener());
  }

  /** Returns what ends the subscription.
   * @param {() => void} listener */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

/** @template Value @param {Observable<Value>} observable */
export function useValue(observable) {
  const [, redraw] = useReducer((/** @type {number} */ count) => count + 1, 0);
  useLayoutEffect(() => observable.subscribe(() => redraw(undefined)), [observable]);
  return observable.value;
}
