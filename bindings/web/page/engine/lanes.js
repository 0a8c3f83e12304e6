// The engine's workers. Work is stopped by ending its worker, which needs no headers from the server.

import { Observable } from "../observable.js";

/** @import {Answers, Message, News, Source} from "./answers.js" */
/** @typedef {{question: object, text: string | Uint8Array, onNews?: (news: News) => void, resolve: (answer: any) => void, reject: (error: Error) => void}} Call */

/** WebAssembly never gives memory back, so a worker that has grown past this is replaced. */
const MOST_HELD_BYTES = 256 << 20;
const UNFETCHED = "The engine could not be fetched";

/** Questions wait until there is a module, through any number of faults. */
export const engine = new Observable(/** @type {{module?: WebAssembly.Module, fault?: string}} */ ({}));

/** Loads the engine, or goes on after a fault. */
export function start() {
  const { module } = engine.value;
  engine.value = { module };
  if (module) return;
  const loader = new Worker("loader.js", { type: "module" });
  loader.onerror = () => (engine.value = { fault: `${UNFETCHED}.` });
  loader.onmessage = ({ data: { module, fault, isTooOld } }) => {
    loader.terminate();
    const cause = isTooOld ? "This browser is too old for the engine" : UNFETCHED;
    engine.value = module ? { module } : { fault: `${cause} (${fault}).` };
  };
}

/** An eighth of the device's memory, where the browser tells that. */
const memoryLimit = () => Math.min(2 ** 30, (Reflect.get(navigator, "deviceMemory") ?? 4) * 2 ** 27);

/** The engine's word on bad input. */
class Refusal extends Error {
  /** @param {Message} details */
  constructor(details) {
    super(details.text);
    this.details = details;
  }
}

/** @param {unknown} error @returns {Message} */
export const messageOf = (error) =>
  error instanceof Refusal ? error.details : { text: error instanceof Error ? error.message : String(error) };

/** Answers questions one after another. */
export class Lane {
  /** @type {Call[]} */
  #waiting = [];
  /** @type {Call | undefined} */
  #running;
  /** @type {Worker | undefined} */
  #worker;

  /** @param {number} patience The milliseconds for which work that is called off may run on, as a new worker takes time too. */
  constructor(patience) {
    this.patience = patience;
    engine.subscribe(() => this.#next());
  }

  #newWorker() {
    const worker = new Worker("worker.js", { type: "module" });
    let panic = "";
    worker.onerror = () => {
      if (this.#running) this.#waiting.unshift(this.#running);
      engine.value = { ...engine.value, fault: `${UNFETCHED}.` };
      this.#finish(true);
    };
    worker.onmessage = ({ data: { news, fault, answer, heldBytes } }) => {
      const call = this.#running;
      panic = news?.panic ?? panic;
      if (news) return call?.onNews?.(news);
      this.#finish(fault || heldBytes > MOST_HELD_BYTES);
      // A trap with no panic before it is an allocation that failed.
      if (fault)
        call?.reject(
          new Error(panic ? `The engine failed: ${panic}` : `The engine ran out of memory (${fault}).`),
        );
      else if (answer.refused) call?.reject(new Refusal(answer.refused));
      else call?.resolve(answer);
    };
    return worker;
  }

  /** @param {boolean} endsWorker */
  #finish(endsWorker) {
    if (endsWorker && this.#worker) {
      this.#worker.onmessage = null;
      this.#worker.terminate();
      this.#worker = undefined;
    }
    this.#running = undefined;
    this.#next();
  }

  #next() {
    const { module, fault } = engine.value;
    const call = !this.#running && module && !fault && this.#waiting.shift();
    if (!call) return;
    this.#running = call;
    const bytes = typeof call.text === "string" ? new TextEncoder().encode(call.text) : call.text;
    (this.#worker ??= this.#newWorker()).postMessage({
      module,
      question: call.question,
      bytes,
      memory: memoryLimit(),
    });
  }

  /**
   * A question that is called off by its `signal` gets no answer.
   * @template {keyof Answers} Task
   * @param {Task} task
   * @param {Source} source
   * @param {object} [fields]
   * @param {{signal?: AbortSignal, onNews?: (news: News) => void}} [options]
   * @returns {Promise<Answers[Task]>}
   */
  ask(task, { text, ...source }, fields = {}, { signal, onNews } = {}) {
    return new Promise((resolve, reject) => {
      /** @type {Call} */
      const call = { question: { task, source, ...fields }, text, onNews, resolve, reject };
      signal?.addEventListener("abort", () => {
        Object.assign(call, { onNews: undefined, resolve: () => {}, reject: () => {} });
        this.#waiting = this.#waiting.filter((own) => own !== call);
        setTimeout(() => this.#running === call && this.#finish(true), this.patience);
      });
      this.#waiting.push(call);
      this.#next();
    });
  }
}

/** For reading and drawing, which must not wait for a search. */
export const quick = new Lane(2000);
/** For clashes and the reasons of hints, which must hold up neither of the others. */
export const helper = new Lane(200);
export const solver = new Lane(30);
