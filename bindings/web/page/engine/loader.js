// Fetches, unpacks and compiles the engine, off the page's own thread. It sends the module, or a fault.

import { initSync, unpack } from "../../generated/unpack.js";

/** @param {string} name */
async function fetched(name) {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function load() {
  const [packed, module] = await Promise.all(["engine.wasm.xz", "unpack.wasm"].map(fetched));
  initSync({ module });
  return WebAssembly.compile(/** @type {Uint8Array<ArrayBuffer>} */ (unpack(packed)));
}

load().then(
  (module) => postMessage({ module }),
  (fault) => postMessage({ fault: fault.message, isTooOld: fault instanceof WebAssembly.CompileError }),
);
