import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { LEVEL, expect, test } from "./fixtures.js";

const { puzzles, groups } = JSON.parse(readFileSync("generated/gallery.json", "utf8"));

test("the download is at most 3 MB compressed @chromium", () => {
  const files = readdirSync("dist", { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const sizes = files.map((file) => gzipSync(readFileSync(`${file.parentPath}/${file.name}`)).length);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(3e6);
});

test("the page's source names no puzzle @chromium", () => {
  const files = readdirSync("page", { recursive: true }).filter((name) => /\.jsx?$/.test(name));
  const source = files.map((name) => readFileSync(`page/${name}`, "utf8")).join("\n");
  // These are also plain words of the page.
  const named = puzzles.map(({ name }) => name).filter((name) => !["set", "moves"].includes(name));
  expect(named.filter((name) => source.includes(`"${name}"`))).toEqual([]);
});

for (const group of groups) {
  test(`each of the ${group} fits the screen in every mode, and is solved`, async ({ page, app }) => {
    test.setTimeout(300_000);
    await page.goto("/");
    const isPlayed = groups.indexOf(group) < 2;
    for (const { name, title } of puzzles.filter((own) => own.group === group)) {
      await page.evaluate((name) => (location.hash = `puzzle=${name}`), name);
      await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
      await expect(page.locator(group === groups[3] ? ".cm-content" : ".pad").first()).toBeAttached();
      await app.fits(`enter-${name}`);
      await app.press("Solve");
      await expect(app.claim).toContainText("✓");
      await expect(page.locator(".stage > *")).toBeVisible();
      await app.fits(`solve-${name}`);
      if (!isPlayed) continue;
      await app.press("Play", "Hint");
      await expect(page.locator(".board .found, .board .next").first()).toBeAttached();
      await app.fits(`play-${name}`);
    }
  });
}

test("the gallery is grouped and searched", async ({ page, app }) => {
  await page.goto("/");
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(groups);
  await expect(page.locator(".card")).toHaveCount(46);
  await app.fits("gallery");
  await page.getByRole("searchbox").fill("Water sort");
  await expect(page.locator(".card h3")).toHaveText(["Colour sort"]);
  await page.getByRole("searchbox").fill("no such words");
  await expect(page.getByText("No puzzle has those words")).toBeVisible();
});

test("a link of puzz.link or of Tatham's is pasted", async ({ page, app }) => {
  for (const [link, title] of [
    ["https://puzz.link/p?nurikabe/3/3/j1j", "Nurikabe"],
    ["https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/lightup.html#3x3:d4d", "Akari"],
  ]) {
    await page.goto("/");
    await app.paste(page.getByRole("searchbox"), link);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
    await app.press("Solve");
    await expect(app.claim).toContainText("✓ Solved");
  }
});

test("the gallery shows without the engine, and a failed fetch is tried again @chromium", async ({
  page,
  app,
}) => {
  await page.context().route("**/engine.wasm.xz", (route) => route.fulfill({ status: 503 }));
  await page.goto("/");
  await expect(page.getByRole("alert")).toContainText("could not be fetched (the server answered 503)");
  await app.fits("unfetched");
  await app.touch(page.getByRole("link", { name: "Toggle" }));
  await page.context().unroute("**/engine.wasm.xz");
  await app.press("Try again", "Solve");
  await expect(app.claim).toContainText("5 moves");
  app.faults.length = 0;
});

test("the page works offline, and can be installed @chromium", async ({ page, app }) => {
  await app.open(LEVEL);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const session = await page.context().newCDPSession(page);
  const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  await page.context().setOffline(true);
  await page.context().route("**", (route) => route.abort());
  await page.reload();
  await app.press("Solve");
  await expect(app.claim).toContainText("3 moves");
});

test("the theme is chosen, and kept", async ({ page, app }) => {
  await app.open(LEVEL);
  await app.press("Menu");
  await page.getByLabel("Theme").selectOption("Dark");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await app.fits("menu");
  await app.press("Close");
  await page.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("a collection is printed as a sheet", async ({ page, app }) => {
  await page.addInitScript(() => (window.print = () => (window.isPrinted = true)));
  await app.open("1234341221434...\n1234341221434..1\n", { format: "sudoku" });
  await app.press("Menu", "Print");
  await page.waitForFunction(() => window.isPrinted);
  await expect(page.locator(".sheet img")).toHaveCount(2);
  await expect(page.locator(".sheet")).toContainText("every digit once");
});
