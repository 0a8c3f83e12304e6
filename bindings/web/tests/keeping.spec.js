import { gzipSync } from "node:zlib";

import { LEVEL, expect, test } from "./fixtures.js";

const SUDOKU = { puzzle: "sudoku", grid: ["1234", "3412", "2143", "4..."] };
const TWO = "1234341221434...\n1234341221434..1\n";

for (const [name, model, destroy] of [
  ["New deal", LEVEL, (app) => app.press("Play", "New deal", "Any")],
  ["Empty all", LEVEL, (app) => app.fold().then(() => app.press("Empty all"))],
  ["Clear", SUDOKU, (app) => app.fold().then(() => app.press("Clear"))],
  ["Remove", { puzzle: "fillit", pieces: [["##"], ["#"]] }, (app) => app.press("Remove this piece")],
  ["the size", SUDOKU, (app) => app.fold().then(() => app.set("Size", 6))],
  ["an example", SUDOKU, (app) => app.press("Menu", "Example: killer")],
]) {
  test(`what ${name} replaces is undone and redone, even after a reload`, async ({ page, app }) => {
    await app.open(model);
    await destroy(app);
    await app.model().not.toEqual(model);
    await page.reload();
    await app.press("Undo");
    await app.model().toEqual(model);
    await app.press("Redo");
    await app.model().not.toEqual(model);
  });
}

test("each puzzle's last state is kept on the device", async ({ page, app }) => {
  await app.open(LEVEL, { view: "play" });
  await app.tap(app.spot(0), app.spot(2));
  await expect(app.message).toContainText("Moves: 1");
  await app.choose("Queens");
  await page.goto("about:blank");
  await app.choose("Colour sort");
  await expect(app.message).toContainText("Moves: 1");
  await app.model().toEqual(LEVEL);
});

test("a move is kept if the page is closed before it is written, whatever another tab saves", async ({
  page,
  context,
  app,
}) => {
  const other = await context.newPage();
  await other.goto(`/#${new URLSearchParams({ text: JSON.stringify(SUDOKU) })}`);
  await expect(other.getByRole("heading", { level: 1 })).toHaveText("Sudoku");
  await page.bringToFront();
  await app.open(LEVEL, { view: "play" });
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("puzzle-engine").onsuccess = ({ target }) => {
          const store = target.result.transaction("states", "readwrite").objectStore("states");
          const hold = () => (store.get("stamp").onsuccess = hold);
          hold();
          store.get("stamp").onsuccess = () => resolve(null);
        };
      }),
  );
  await app.tap(app.spot(0), app.spot(2));
  await expect(app.message).toContainText("Moves: 1");
  await page.goto("about:blank");
  await other.bringToFront();
  await other.getByRole("button", { name: "Solve", exact: true }).click();
  await expect.poll(() => other.evaluate(storedOnDevice)).toContain('"view":"solve"');
  await page.bringToFront();
  await app.choose("Colour sort");
  await expect(app.message).toContainText("Moves: 1");
});

test("a tap in the editor that changes nothing leaves the game, and one that does is undone", async ({
  app,
}) => {
  await app.open(LEVEL, { view: "play", spots: "0.2" });
  await app.press("Enter", "red");
  await app.tap(app.spot("tube 2, place 1"));
  await app.press("Play");
  await expect(app.message).toContainText("Moves: 1");
  await app.press("Enter", "green", "Play");
  await expect(app.message).toContainText("Moves: 0");
  await app.press("Undo", "Play");
  await expect(app.message).toContainText("Moves: 1");
});

test("a knight's board keeps its named squares when it is resized, digit by digit", async ({ page, app }) => {
  await app.open({ puzzle: "knights-tour", rows: 8, cols: 8, start: "b7", holes: ["h8", "c3"] });
  await app.fold();
  await page.getByLabel("Rows", { exact: true }).focus();
  await page.keyboard.type("1");
  await app.model().toMatchObject({ rows: 1 });
  await page.keyboard.type("2");
  await app.model().toMatchObject({ rows: 12, start: "b7", holes: ["h8", "c3"] });
  await app.press("Undo");
  await app.model().toMatchObject({ rows: 8 });
});

test("the first tap after typing a number is taken", async ({ page, app }) => {
  await app.open({ puzzle: "toggle", rows: 2, cols: 2 });
  await app.fold();
  await page.getByLabel("Columns", { exact: true }).focus();
  await page.keyboard.type("3");
  await app.cell(2, 3).waitFor();
  await app.tap(app.cell(2, 1));
  await app.model().toMatchObject({ start: ["110", "010"] });
});

test("a saved model keeps its comment, and all of a collection", async ({ app }) => {
  await app.open({ puzzle: "sudoku", comment: "Monday’s", grid: SUDOKU.grid });
  await app.press("2");
  expect(JSON.parse((await app.saved("Menu", "Save model"))[1])).toMatchObject({
    comment: "Monday’s",
    grid: ["2234", "3412", "2143", "4..."],
  });
  await app.open(TWO, { format: "sudoku", index: "1" });
  await app.press("4");
  const [name, text] = await app.saved("Menu", "Save model");
  expect([
    name,
    ...text
      .trim()
      .split("\n")
      .map((line) => [JSON.parse(line).grid].flat().join("")),
  ]).toEqual(["sudoku.jsonl", "1234341221434...", "4234341221434..1"]);
});

test("a picture is saved", async ({ app }) => {
  await app.open({ puzzle: "queens", size: 5 }, { view: "solve" });
  expect(await app.saved("Save picture")).toEqual(["queens.svg", expect.stringMatching(/^<svg/)]);
});

test("a link and a reload have the newest state, even if the browser drops changes of address", async ({
  page,
  app,
}) => {
  await app.open({ puzzle: "toggle", rows: 3, cols: 3 }, { view: "play" });
  await page.evaluate(() => (history.replaceState = () => {}));
  await app.tap(app.spot(0), app.spot(1), app.spot(5));
  await app.press("Menu", "Copy link");
  await expect.poll(() => page.evaluate(() => window.copied)).toContain("spots=0.1.5&");
  await page.reload();
  await expect(app.message).toContainText("Moves: 3");
});

test("Back between two large files shows the right one", async ({ page, app }) => {
  const large = (size) => JSON.stringify({ puzzle: "queens", size, comment: "x ".repeat(40_000) });
  await page.goto("/");
  for (const size of [5, 6]) {
    await app.openFiles({ [`${size}.json`]: large(size) });
    await expect(page.getByLabel("Size", { exact: true })).toHaveValue(String(size));
  }
  await page.reload();
  await expect(page.getByLabel("Size", { exact: true })).toHaveValue("6");
  await page.evaluate(() => history.back());
  await expect(page.getByLabel("Size", { exact: true })).toHaveValue("5");
});

test("all the puzzles of a packed file outlast a reload", async ({ page, app }) => {
  await page.goto("/");
  await app.openFiles({ "two.sudoku.gz": gzipSync("1234341221434320\r\n1234341200000000\r\n") });
  await app.press("Puzzle: one more", "Solve", "Count");
  await expect(app.claim).toContainText("Exactly 4 solutions");
  await page.reload();
  await app.press("Puzzle: one less");
  await expect(app.claim).toContainText("Exactly 1 solution");
  await app.fits("collection");
});

test("the links of version 1 still open", async ({ page, app }) => {
  await app.open(LEVEL, { view: "solve", step: "2", typed: "true" });
  await expect(page.locator(".caption")).toContainText("Move 3 of 3");
  await app.open(LEVEL, { typed: "true" });
  await expect(app.editor).toContainText("colour-sort");
  await app.open(TWO, { name: "two.txt", format: "sudoku", index: "1", view: "play", spots: "13.19" });
  await expect(app.cell(4, 2)).toHaveAccessibleName(/3$/);
  await page.evaluate((level) => {
    sessionStorage.setItem("text", JSON.stringify(level));
    location.hash = "view=solve&kept=here";
  }, LEVEL);
  await expect(app.claim).toContainText("3 moves");
});

const storedOnDevice = () =>
  new Promise((resolve) => {
    indexedDB.open("puzzle-engine").onsuccess = ({ target }) => {
      const request = target.result.transaction("states").objectStore("states").getAll();
      request.onsuccess = () => resolve(JSON.stringify(request.result));
    };
  });

test("a second tab adds to the history, and takes nothing from it", async ({ page, context, app }) => {
  const other = await context.newPage();
  await other.goto(`/#${new URLSearchParams({ text: JSON.stringify(LEVEL) })}`);
  await expect(other.getByRole("heading", { level: 1 })).toHaveText("Colour sort");
  await page.bringToFront();
  await app.open(SUDOKU);
  await app.tap(app.cell(4, 2));
  await app.press("3");
  await expect(app.cell(4, 2)).toHaveAccessibleName(/3$/);
  await expect.poll(() => page.evaluate(storedOnDevice)).toContain("43..");
  await page.goto("about:blank");
  await other.bringToFront();
  await other.getByRole("button", { name: "Solve", exact: true }).click();
  await expect(other.locator(".claim")).toContainText("Solved");
  await other.getByRole("button", { name: "Undo" }).click();
  await expect(other.locator('[aria-label="row 4, column 2: 3"]')).toBeAttached();
});

test("a number past its limit takes back what its first digit did", async ({ page, app }) => {
  await app.choose("Sudoku");
  await app.fold();
  const before = JSON.parse((await app.fields()).get("text"));
  await app.set("Size", 4);
  await app.model().not.toEqual(before);
  await page.keyboard.type("9");
  await app.model().toEqual(before);
});

test("a new deal leaves the other puzzles of a collection", async ({ app }) => {
  const line = JSON.stringify({ ...LEVEL, comment: "kept" });
  await app.open(`${line}\n${line}\n${line}\n`, { view: "play", index: 1 });
  await app.press("New deal", "Any");
  const kept = async () =>
    (await app.fields())
      .get("text")
      .trim()
      .split("\n")
      .map((own) => own === line);
  await expect.poll(kept).toEqual([true, false, true]);
});

test("an edit keeps the colours that were named", async ({ app }) => {
  await app.open(
    { puzzle: "colour-sort", capacity: 2, tubes: [["?", "A"], ["?", "B"], ["A"]] },
    { view: "solve" },
  );
  await app.press("Next", "red");
  await expect(app.claim).toContainText("no solution from here");
  await app.press("Enter");
  await app.fold();
  await app.press("Rows of tubes: one more");
  await app.model().toMatchObject({ rows: 2, tubes: [["red", "A"], ["?", "B"], ["A"]] });
});

test("Ctrl-Z undoes a tick", async ({ page, app }) => {
  await app.open(SUDOKU);
  await app.fold();
  await page.getByLabel("Diagonals").click();
  await app.model().toMatchObject({ diagonals: true });
  await page.keyboard.press("Control+z");
  await app.model().toEqual(SUDOKU);
});

test("a late change of the state does not undo a navigation", async ({ page, app }) => {
  await app.open(LEVEL);
  await page.waitForTimeout(500);
  await page.evaluate(() => {
    location.hash = "puzzle=queens";
    [...document.querySelectorAll("button")].find((own) => own.textContent === "Text").click();
  });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Queens");
});
