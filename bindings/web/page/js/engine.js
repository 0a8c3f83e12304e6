// The engine's workers. Work is stopped by ending its worker, which needs no headers from the server.

/**
 * @typedef {{name: string, content: string | Uint8Array, format: string | null, index: number}} Source
 * @typedef {{question: object, bytes: Uint8Array, onNews: (news: any) => void, resolve: (answer: any) => void, reject: (error: Error) => void}} Call
 */

/** WebAssembly never gives memory back, so a worker that has grown past this is replaced. */
const MOST_HELD_BYTES = 256 << 20;

/** @type {Promise<WebAssembly.Module>} */
const compiled = new Promise((resolve, reject) => {
  const loader = new Worker(new URL("loader.js", import.meta.url), { type: "module" });
  loader.onerror = () => reject(new Error("The engine could not be loaded."));
  loader.onmessage = ({ data }) => {
    loader.terminate();
    if (data.module) resolve(data.module);
    else reject(new Error(`The engine could not be loaded (${data.fault}).`));
  };
});

/** An eighth of the device's memory, where the browser tells that. */
const memoryLimit = () => Math.min(2 ** 30, (Reflect.get(navigator, "deviceMemory") ?? 4) * 2 ** 27);

/** The work was called off. */
export class Stopped extends Error {}

/** The engine's word on bad input. Its line and column are from 1. */
export class Refusal extends Error {
  /** @param {{message: string, line: number | null, column: number | null}} error */
  constructor({ message, line, column }) {
    super(message);
    this.line = line;
    this.column = column;
  }
}

/** Answers questions one after another. */
class Lane {
  /** @type {Call[]} */
  #calls = [];
  #worker = this.#start();

  async #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    let panic = "";
    worker.onerror = () => this.#end(new Error("The engine could not be started."));
    worker.onmessage = ({ data }) => {
      const call = this.#calls[0];
      panic = data.news?.panic ?? panic;
      if (data.news) return call.onNews(data.news);
      // A trap with no panic before it is an allocation that failed.
      if (data.fault)
        return this.#end(
          new Error(panic ? `The engine failed: ${panic}` : `The engine ran out of memory (${data.fault}).`),
        );
      this.#calls.shift();
      if (data.heldBytes > MOST_HELD_BYTES) this.#restart();
      this.#send();
      if (data.answer.error) call.reject(new Refusal(data.answer.error));
      else call.resolve(data.answer);
    };
    worker.postMessage(await compiled);
    return worker;
  }

  #restart() {
    this.#worker.then((old) => {
      old.onmessage = null;
      old.terminate();
    });
    this.#worker = this.#start();
  }

  /** @param {Error} error */
  #end(error) {
    if (this.#calls.length > 0) this.#restart();
    this.#calls.splice(0).forEach((call) => call.reject(error));
  }

  #send() {
    const [call] = this.#calls;
    if (!call) return;
    const message = { question: call.question, bytes: call.bytes, memory: memoryLimit() };
    this.#worker.then((worker) => worker.postMessage(message), call.reject);
  }

  /**
   * @param {string} task
   * @param {{source?: Source, [field: string]: unknown}} fields
   * @param {(news: any) => void} onNews
   * @returns {Promise<any>}
   */
  ask(task, { source, ...fields } = {}, onNews = () => {}) {
    const { content = "", ...place } = source ?? {};
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    return new Promise((resolve, reject) => {
      const question = { task, source: place, ...fields };
      if (this.#calls.push({ question, bytes, onNews, resolve, reject }) === 1) this.#send();
    });
  }

  stop() {
    this.#end(new Stopped());
  }
}

/** For reading and drawing, which must not wait for a search. */
export const quick = new Lane();
export const solver = new Lane();
