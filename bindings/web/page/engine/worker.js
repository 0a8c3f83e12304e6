// Runs the engine, off the page's own thread.

import { call, initSync } from "../../generated/engine.js";

Object.assign(globalThis, {
  announce: (/** @type {string} */ news) => postMessage({ news: JSON.parse(news) }),
});

onmessage = ({ data }) => {
  try {
    const { memory } = initSync({ module: data.module });
    const answer = JSON.parse(call(JSON.stringify(data.question), data.bytes, data.memory));
    postMessage({ answer, heldBytes: memory.buffer.byteLength });
  } catch (fault) {
    postMessage({ fault: String(fault) });
  }
};
