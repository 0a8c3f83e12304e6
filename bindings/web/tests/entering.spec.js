import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { expect, test } from "./fixtures.js";

const cell = (page, row, col) => page.getByRole("button", { name: `row ${row}, column ${col}:` });

test("the download is at most 3 MB compressed", () => {
  const files = readdirSync("dist", { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const sizes = files.map((file) => gzipSync(readFileSync(`${file.parentPath}/${file.name}`)).length);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(3e6);
});

test("every puzzle of the gallery has its rules, and is solved", async ({ page, app }) => {
  test.setTimeout(180_000);
  await page.goto("/");
  await expect(page.locator(".card[href]")).toHaveCount(46);
  await expect(page.locator(".card .note:empty, .card .thumb:empty")).toHaveCount(0);
  await app.fits("gallery");
  const cards = await page
    .locator(".card")
    .evaluateAll((all) => all.map((card) => [card.href, card.querySelector("h2").textContent]));
  for (const [href, title] of cards) {
    await page.goto(href);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
    await app.press("Solve");
    await expect(app.claim).toContainText("✓");
    await app.fits(`solved-${title.replace(/\W/g, "")}`);
  }
});

test("tubes are painted, with hidden items too", async ({ page, app }) => {
  await app.choose("Colour sort");
  await app.press("Empty all");
  for (const [colour, tubes] of [
    ["? hidden", [1]],
    ["blue", [1, 1, 2]],
  ]) {
    await app.press(colour);
    for (const tube of tubes) await app.touch(page.getByRole("button", { name: `tube ${tube},` }));
  }
  expect(app.model().tubes.slice(0, 3)).toEqual([["?", "blue", "blue"], ["blue"], []]);
  await app.press("Solve");
  await expect(app.claim).toContainText("✓ Solved.");
});

test("lights are tapped", async ({ page, app }) => {
  await app.choose("Toggle (Lights Out)");
  await app.press("All off");
  for (const [row, col] of [
    [1, 1],
    [1, 2],
    [2, 1],
  ])
    await app.touch(cell(page, row, col));
  await app.press("Solve");
  await expect(app.claim).toContainText("1 move,");
});

test("fillit's pieces are drawn, and a broken one is refused", async ({ page, app }) => {
  await app.open({ puzzle: "fillit", pieces: [["#"]] });
  await app.touch(cell(page, 1, 3));
  await expect(page.getByRole("alert")).toContainText("pieces[0]");
  await app.touch(cell(page, 1, 2));
  await app.press("Solve");
  await expect(app.claim).toContainText("a side of 3");
});

test("the knight's square and holes are picked", async ({ page, app }) => {
  await app.open({ puzzle: "knights-tour", rows: 3, cols: 3 });
  await app.touch(cell(page, 1, 1));
  await app.press("Solve");
  await expect(app.claim).toContainText("no solution");
  await expect(page.getByText("Why:")).toBeVisible();
  await app.fits("unsolvable");
  await app.press("Holes");
  await app.touch(cell(page, 2, 2));
  await app.press("Count");
  await expect(app.claim).toContainText("Exactly 2 solutions");
});

test("Set's cards are chosen", async ({ page, app }) => {
  await app.choose("Set");
  await app.press("Remove all");
  for (const at of [0, 1, 2]) {
    await app.touch(page.getByRole("group").first().getByRole("button").nth(at));
    await app.press("Add this card");
  }
  await app.press("Count");
  await expect(app.claim).toContainText("Exactly 1 solution.");
});

test("a sudoku is typed, by keys and by touch", async ({ page, app }) => {
  await app.open({ puzzle: "sudoku", grid: ".".repeat(16) });
  await app.touch(cell(page, 1, 1));
  await page.keyboard.type("1234.4");
  await app.press("1");
  expect(app.model().grid).toEqual(["1234", ".41.", "....", "...."]);
  await app.press("Unique?");
  await expect(app.claim).toContainText("Not unique");
  await app.fits("not-unique");
});

test("an error in a text is shown at its place", async ({ page, app }) => {
  await app.choose("Queens");
  const area = page.getByRole("textbox");
  await area.fill('{"puzzle": "queens",\n "size": eight}');
  await expect(page.getByRole("alert")).toContainText("line 2");
  await expect(app.button("Solve")).toBeDisabled();
  await app.fits("error");
  await app.press("Go to line 2");
  expect(await area.evaluate((own) => own.value.slice(own.selectionStart))).toBe("eight}");
});

test("a packed file of several puzzles is opened, and outlasts a reload", async ({ page, app }) => {
  await page.goto("/");
  const buffer = gzipSync("1234341221434320\r\n1234341200000000\r\n");
  await page.locator("#file").setInputFiles({ name: "two.sudoku.gz", mimeType: "application/gzip", buffer });
  await page.getByLabel("Puzzle, of 2").fill("2");
  await page.keyboard.press("Enter");
  await expect(cell(page, 3, 1)).toHaveText("");
  await app.press("Count");
  await expect(app.claim).toContainText("Exactly 4 solutions");
  await page.reload();
  await expect(app.claim).toContainText("Exactly 4 solutions");
});

test("markup in a link stays text", async ({ page, app }) => {
  const name = '<img src=x id="run">"&';
  await app.open({ puzzle: "colour-sort", tubes: [[name, "b"], ["b", name], []] }, { view: "solve" });
  await expect(app.claim).toContainText("3 moves");
  await expect(app.spot(0)).toHaveAccessibleName(/<img src=x id="run">"&/);
  await expect(page.locator("#run")).toHaveCount(0);
});

test("the model and the picture are saved", async ({ page, app }) => {
  await app.open({ puzzle: "queens", size: 5 }, { view: "solve" });
  const saved = async (name) => {
    const [download] = await Promise.all([page.waitForEvent("download"), app.press(name)]);
    return readFileSync(await download.path(), "utf8");
  };
  expect(await saved("Save picture")).toMatch(/^<svg/);
  expect(JSON.parse(await saved("Save model"))).toEqual({ puzzle: "queens", size: 5 });
});

test("a file of text can be mended, and all its puzzles outlast a reload", async ({ page, app }) => {
  const open = (name, text) =>
    page.locator("#file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  await page.goto("/");
  await open("bad.json", '{"puzzle":"queens",\n "size": 8,,}');
  await expect(app.button("Go to line 2")).toBeVisible();
  await open("two.sudoku", "1234341221434...\n1234341221434..1\n");
  await expect(page.getByLabel("Puzzle, of 2")).toBeVisible();
  await page.reload();
  await expect(page.getByLabel("Puzzle, of 2")).toBeVisible();
});

test("Backspace takes back the last digit of a sudoku, and arrows move its mark", async ({ page, app }) => {
  await app.open({ puzzle: "sudoku", grid: ".".repeat(16) });
  await app.press(/^row 1, column 1/);
  for (const key of ["1", "2", "3", "Backspace", "ArrowDown"]) await page.keyboard.press(key);
  await app.press("4");
  await page.keyboard.press("1");
  expect(app.model().grid).toEqual(["12..", "..41", "....", "...."]);
});
