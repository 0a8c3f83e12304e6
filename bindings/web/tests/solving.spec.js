import { expect, test } from "./fixtures.js";

const LEVEL = { puzzle: "colour-sort", tubes: [["red", "blue"], ["blue", "red"], []] };
const LONG_RULER = {
  puzzle: "constraints",
  variables: { m: { range: [0, 300], shape: [15] } },
  constraints: [
    "m[0] == 0",
    "all(m[i] < m[i + 1] for i in range(14))",
    "all_different([m[j] - m[i] for j in range(15) for i in range(j)])",
  ],
  minimise: "m[14]",
};

test("moves are stepped through forwards and back, or played", async ({ page, app }) => {
  await app.open(LEVEL, { view: "solve" });
  await app.press("Next ▶");
  await expect(app.spot(2)).toHaveAccessibleName(/red|blue/);
  await app.press("◀ Back");
  await expect(app.spot(2)).toHaveAccessibleName(/empty/);
  await app.press("Play all");
  await expect(page.getByText("3 of 3 moves made")).toBeVisible();
});

test("long work shows progress, and keeps its best when it is stopped", async ({ page, app }) => {
  await app.open(LONG_RULER, { view: "solve" });
  await expect(page.getByText(/Working for .* best so far/)).toBeVisible();
  await app.fits("working");
  await app.press("Stop");
  await expect(app.claim).toContainText("is not proved best");
  await app.fits("stopped");
  await app.open({ puzzle: "queens", size: 19 }, { view: "count" });
  await expect(page.getByText(/Working for/)).toBeVisible();
  await app.press("Stop");
  await expect(app.claim).not.toContainText("Exactly");
  await app.open(LEVEL, { view: "solve" });
  await expect(app.claim).toContainText("3 moves");
});

test("running out of memory is a message, and the next solve works", async ({ page, app }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 0.5 }));
  await app.open({ puzzle: "knights-tour", rows: 4000, cols: 4000 }, { view: "solve" });
  await expect(page.getByText("ran out of memory")).toBeVisible();
  await app.open(LEVEL, { view: "solve" });
  await expect(app.claim).toContainText("3 moves");
});

test("the backends are compared as bars", async ({ page, app }) => {
  await app.open({ puzzle: "queens", size: 6 }, { view: "compare" });
  await expect(app.claim).toContainText("agree");
  await app.press("Counting");
  await expect(app.claim).toContainText("agree");
  await expect(page.locator(".bars")).toContainText(/the default.*bitset.*batsat/);
  await app.fits("compare");
});

for (const title of ["Colour sort", "Toggle (Lights Out)", "Knight’s tour", "Set", "Sudoku"]) {
  test(`${title} is played with a hint, undone and dealt anew`, async ({ page, app }) => {
    await app.choose(title);
    await app.press("Play");
    await expect(page.getByText(/Moves: 0 · .*needed/)).toBeVisible();
    await app.press("Hint");
    await expect(page.getByText("Hint: choose")).toBeVisible();
    await app.fits(`play-${title.replace(/\W/g, "")}`);
    for (let left = await page.locator(".hinted").count(); left > 0; left--) {
      await app.touch(page.locator(".next"));
      await expect(page.locator(".hinted")).toHaveCount(left - 1);
    }
    await page.reload();
    await expect(page.getByText("Moves: 1 ·")).toBeVisible();
    await app.press("Undo");
    await expect(page.getByText("Moves: 0 ·")).toBeVisible();
    const before = app.model();
    await app.press("New deal");
    await expect.poll(app.model).not.toEqual(before);
  });
}

test("a game is won by the keyboard alone", async ({ page, app }) => {
  await app.open({ puzzle: "toggle", rows: 3, cols: 3, start: "010111010" }, { view: "play" });
  await expect(page.getByText("Fewest still needed: 1")).toBeVisible();
  await app.button("Compare").focus();
  for (const key of ["Tab", "ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(app.claim).toContainText("Won in 1 move");
});

test("the answer comes into view, and a reload keeps its step", async ({ page, app }) => {
  await app.choose("Colour sort");
  await app.press("Solve");
  await expect(page.locator(".board svg")).toBeInViewport({ ratio: 0.9 });
  await app.press("Next ▶");
  await page.reload();
  await expect(page.getByText("1 of 16 moves made")).toBeVisible();
  await expect(app.claim).toBeInViewport();
});

test("a digit is played in the cell that has the focus", async ({ page, app }) => {
  await app.open({ puzzle: "sudoku", grid: "1234341221434..." }, { view: "play" });
  await app.spot(14).focus();
  await page.keyboard.press("2");
  await expect(page.getByText("Moves: 1 ·")).toBeVisible();
  await expect(app.spot(14)).toHaveAccessibleName(/2$/);
});
