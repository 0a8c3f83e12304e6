// Fetches, unpacks and compiles the engine, off the page's own thread. It sends the module, or a fault.

// The build writes this file.
const GLUE = "../wasm/unpack.js";

/** @returns {Promise<WebAssembly.Module>} */
async function load() {
  const [response, glue] = await Promise.all([
    fetch(new URL("../wasm/engine.wasm.xz", import.meta.url)),
    import(GLUE),
  ]);
  const unpacker = { module_or_path: new URL("../wasm/unpack_bg.wasm", import.meta.url) };
  const [packed] = await Promise.all([response.arrayBuffer(), glue.default(unpacker)]);
  return WebAssembly.compile(glue.unpack(new Uint8Array(packed)));
}

load().then(
  (module) => postMessage({ module }),
  (fault) => postMessage({ fault: String(fault) }),
);
