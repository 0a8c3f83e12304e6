// Runs the engine, off the page's own thread. The first message is its module.

// The build writes this file.
const GLUE = "../wasm/engine.js";

Object.assign(globalThis, {
  announce: (/** @type {string} */ news) => postMessage({ news: JSON.parse(news) }),
});

/** @type {Promise<{call: (question: string, bytes: Uint8Array, memory: number) => string, memory: WebAssembly.Memory}> | undefined} */
let engine;

onmessage = async ({ data }) => {
  if (!engine) {
    engine = import(GLUE).then((glue) => ({
      call: glue.call,
      memory: glue.initSync({ module: data }).memory,
    }));
    return;
  }
  try {
    const { call, memory } = await engine;
    const answer = JSON.parse(call(JSON.stringify(data.question), data.bytes, data.memory));
    postMessage({ answer, heldBytes: memory.buffer.byteLength });
  } catch (fault) {
    postMessage({ fault: String(fault) });
  }
};
