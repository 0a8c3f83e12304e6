// The engine's library under a current MiniZinc, which npm has as WebAssembly. `ENGINE` names the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { runInNewContext } from "node:vm";

const read = (path) => readFileSync(new URL(path, import.meta.url));
const packaged = (name) => read(import.meta.resolve(`minizinc/${name}`));
const engine = (...words) => execFileSync(process.env.ENGINE, words, { encoding: "utf8" });

// The package runs its compiler in a web worker, so this stands in for one.
const worker = { listeners: [], replies: [] };
runInNewContext(packaged("minizinc-worker.js").toString(), {
  ...{ console, crypto, performance, setTimeout, TextDecoder, TextEncoder, URL, WebAssembly },
  WorkerGlobalScope: true,
  self: { location: { href: "file:///" } },
  location: { pathname: "/" },
  fetch: async (name) => new Response(packaged(name), { headers: { "Content-Type": "application/wasm" } }),
  addEventListener: (_, listener) => worker.listeners.push(listener),
  postMessage: (reply) => worker.replies.push(reply),
});
const ask = async (data) => {
  await worker.listeners[0]({ data });
  return worker.replies.splice(0)[0];
};
await ask({ wasmURL: "minizinc.wasm", dataURL: "minizinc.data" });

const folder = mkdtempSync(join(tmpdir(), "minizinc-"));
after(() => rmSync(folder, { recursive: true }));
engine("minizinc", folder);
const library = join(folder, JSON.parse(read(join(folder, "engine.msc"))).mznlib);

async function solutions(constraint, names, format) {
  const files = {
    ...Object.fromEntries(names.map((name) => [`lib/${name}`, read(join(library, name)).toString()])),
    "m.mzn": `include "globals.mzn"; array[1..4] of var 0..3: x; constraint ${constraint};`,
  };
  const args = [
    "-c",
    "--solver",
    "org.minizinc.mzn-fzn",
    "-G",
    "/minizinc/lib",
    "--fzn-format",
    format,
    "-O-",
    "-o",
    "m.fzn",
    "m.mzn",
  ];
  const reply = await ask({ args, files, outputFiles: ["m.fzn"] });
  assert.equal(reply.code, 0, reply.stderr);
  writeFileSync(join(folder, "m.fzn"), reply.outputFiles["m.fzn"]);
  const listed = engine("flatzinc", "-a", join(folder, "m.fzn")).split("----------\n");
  assert.equal(listed.pop(), "==========\n");
  return listed.sort();
}

for (const constraint of read("../fixtures/minizinc/constraints.txt").toString().trim().split("\n")) {
  test(constraint, async () => {
    const decomposed = await solutions(constraint, ["redefinitions.mzn"], "fzn");
    assert.deepEqual(await solutions(constraint, readdirSync(library), "json"), decomposed);
  });
}
