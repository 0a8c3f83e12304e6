// Writes dist/ from page/ and from the modules in generated/. The engine is asked for the gallery here, so
// that the page can show it before the engine has loaded.

import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";

import { build } from "esbuild";

import { call, initSync } from "./generated/engine.js";

/** The first with all that the page needs, which is WebAssembly's vectors and workers that are modules. */
const BROWSERS = ["chrome111", "firefox121", "safari16.4"];

function writeGallery() {
  Object.assign(globalThis, { announce: console.error });
  initSync({ module: readFileSync("generated/engine_bg.wasm") });
  const gallery = JSON.parse(call('{"task": "gallery"}', new Uint8Array(), 2 ** 30));
  if (gallery.refused) throw new Error(gallery.refused.text);
  mkdirSync("dist/pictures");
  for (const puzzle of gallery.puzzles) {
    if (puzzle.svg) writeFileSync(`dist/pictures/${puzzle.name}.svg`, puzzle.svg);
    Object.assign(puzzle, { hasPicture: !!puzzle.svg, svg: undefined });
  }
  writeFileSync("generated/gallery.json", JSON.stringify(gallery));
}

/** @param {string[]} entryPoints */
const bundle = (entryPoints) =>
  build({
    entryPoints,
    absWorkingDir: import.meta.dirname,
    outdir: "dist",
    entryNames: "[name]",
    bundle: true,
    minify: true,
    format: "esm",
    target: BROWSERS,
    logLevel: "warning",
  });

process.chdir(import.meta.dirname);
rmSync("dist", { recursive: true, force: true });
cpSync("page/static", "dist", { recursive: true });
cpSync("generated/engine.wasm.xz", "dist/engine.wasm.xz");
cpSync("generated/unpack_bg.wasm", "dist/unpack.wasm");
writeGallery();
await bundle(["page/main.jsx", "page/styles/main.css", "page/engine/loader.js", "page/engine/worker.js"]);

const names = readdirSync("dist", { recursive: true, encoding: "utf8" });
const files = names.filter((name) => statSync(`dist/${name}`).isFile()).sort();
const version = files.reduce((hash, name) => hash.update(readFileSync(`dist/${name}`)), createHash("sha256"));
writeFileSync("generated/files.json", JSON.stringify({ files, version: version.digest("hex") }));
await bundle(["page/service-worker.js"]);
