// Times the page in Chromium beside the portable native build. It prints a table of docs/performance.md.
// Usage: npm run bench -- PATH/TO/engine

import { execFileSync, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "@playwright/test";

import config from "./playwright.config.js";

const RUNS = 5;
const env = { ...process.env, ENGINE_KERNEL: "portable" };
const native = (/** @type {string} */ words, input = "") =>
  execFileSync(process.argv[2], words.split(" "), { env, input, encoding: "utf8" });
const KERNELS = [
  ["Count 14 queens", "count", "export --example queens -D size=14"],
  ["Count pentominoes, 6 × 10", "count", "export --example packing"],
  ["Toggle, 1,000 × 1,000", "count", "export --example toggle -D rows=1000 -D cols=1000"],
  ["Toggle, 39 × 39", "solve", "export --example toggle -D rows=39 -D cols=39"],
  ["Colour sort, 30 colours", "solve", "generate colour-sort -D colours=30 --seed 1"],
  ["Count closed tours, 6 × 8", "count", "export --example knights-tour -D rows=6 -D cols=8 -D closed=true"],
  ["Nonogram, 25 × 25", "solve", "generate nonogram -D rows=25 -D cols=25 --seed 1"],
];

const server = spawn("python3", config.webServer.command.split(" ").slice(1), { stdio: "ignore" });
const browser = await chromium.launch(config.projects[0].use.launchOptions);
try {
  await sleep(500);
  const page = await browser.newPage({ baseURL: config.use?.baseURL });
  const taps = [];
  for (let seed = 1; seed <= RUNS; seed++) {
    await page.goto("about:blank");
    await page.goto(
      `/#${new URLSearchParams({ text: native(`generate colour-sort -D colours=12 --seed ${seed}`) })}`,
    );
    await page.locator(".board rect[data-spot]").first().waitFor();
    taps.push(await page.evaluate(tapToPicture));
  }
  console.log(
    `A level of 12 colours, from the tap to its picture: ${Math.max(...taps).toFixed(0)} ms at most.\n`,
  );
  console.log("| Job | Page | Native, portable | Ratio |\n|---|---|---|---|");
  for (const [job, wish, making] of KERNELS) {
    const content = native(making);
    let [own, other] = [Infinity, Infinity];
    for (let run = 0; run < RUNS; run++) {
      await page.goto("about:blank");
      await page.goto(`/#${new URLSearchParams({ view: wish, text: content })}`);
      const [, time, unit] = (await page.locator(".credit").textContent({ timeout: 120_000 })).match(
        /([\d.]+) (m?s)$/,
      );
      own = Math.min(own, unit === "s" ? Number(time) : time / 1000);
      other = Math.min(other, JSON.parse(native(`${wish} - --threads 1 --json`, content)).stats.seconds);
    }
    console.log(`| ${job} | ${own.toFixed(3)} s | ${other.toFixed(3)} s | ${(own / other).toFixed(2)} |`);
  }
} finally {
  await browser.close();
  server.kill();
}

async function tapToPicture() {
  const began = performance.now();
  [...document.querySelectorAll("button")].find((own) => own.textContent === "Solve")?.click();
  while (!document.querySelector(".board .arrow")) await new Promise(requestAnimationFrame);
  return performance.now() - began;
}
