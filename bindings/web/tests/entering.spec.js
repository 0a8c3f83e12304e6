import { expect, test } from "./fixtures.js";

const blank = (rows, cols) => Array(rows).fill(".".repeat(cols));

test("lights are tapped", async ({ app }) => {
  await app.choose("Toggle (Lights Out)");
  await app.press("All off");
  await app.tap(app.cell(1, 1), app.cell(1, 2), app.cell(2, 1));
  await app.press("Solve");
  await expect(app.claim).toContainText("1 move,");
});

test("fillit's pieces are drawn, and a broken one is refused", async ({ page, app }) => {
  await app.open({ puzzle: "fillit", pieces: [["#"]] });
  await app.tap(app.cell(1, 3));
  await expect(page.getByRole("alert")).toContainText("not connected");
  await app.tap(app.cell(1, 2));
  await app.press("Add a piece");
  await expect(app.cell(1, 2)).toHaveAccessibleName(/empty/);
  await app.tap(app.cell(1, 1));
  await app.model().toMatchObject({ pieces: [["###"], ["#"]] });
  await app.press("Solve");
  await expect(app.claim).toContainText("a side of 3");
});

test("the knight's board has the names of its rows and columns", async ({ page, app }) => {
  await app.open({ puzzle: "knights-tour", rows: 3, cols: 3 });
  await expect(page.locator(".board text")).toHaveText(["a", "3", "b", "c", "2", "1"]);
  await app.tap(app.spot("a3"));
  await app.press("Solve");
  await expect(app.claim).toContainText("no solution");
  await app.fits("unsolvable");
  await app.press("Enter", "Holes");
  await app.tap(app.spot("b2"));
  await app.press("Solve", "Count");
  await expect(app.claim).toContainText("Exactly 2 solutions");
});

test("Set's cards are laid out", async ({ app }) => {
  await app.open({ puzzle: "set", features: ["colour", "shape"], cards: [["red", "oval"]] });
  await app.press("Add a card", "green", "Add a card", "purple", "Solve", "Count");
  await expect(app.claim).toContainText("Exactly 1 solution.");
});

test("a sudoku is typed, by keys and by touch", async ({ page, app }) => {
  await app.open({ puzzle: "sudoku", grid: ".".repeat(16) });
  await app.tap(app.cell(1, 1));
  await page.keyboard.type("1234.4");
  await app.press("1");
  await app.model().toMatchObject({ grid: ["1234", ".41.", "....", "...."] });
  await app.tap(app.cell(3, 1));
  await expect(app.cell(3, 1)).toHaveClass("chosen");
  for (const key of ["2", "3", "Backspace"]) await page.keyboard.press(key);
  await expect(app.cell(3, 2)).toHaveClass("chosen");
  await app.model().toMatchObject({ grid: ["1234", ".41.", "2...", "...."] });
  for (const key of ["ArrowDown", "1"]) await page.keyboard.press(key);
  await app.model().toMatchObject({ grid: ["1234", ".41.", "2...", ".1.."] });
});

test("a killer's cages are drawn and given their sums", async ({ app }) => {
  await app.open({ puzzle: "sudoku", grid: ".".repeat(16) });
  await app.press("Cages");
  await app.button("Done").waitFor();
  await app.drag(app.cell(1, 1), app.cell(1, 2), app.cell(2, 2));
  await app.press("Sums");
  await app.button("7").waitFor();
  await app.tap(app.cell(2, 2));
  await app.press("7");
  await app.model().toMatchObject({
    cages: [
      {
        cells: [
          [0, 0],
          [0, 1],
          [1, 1],
        ],
        sum: 7,
      },
    ],
  });
  await app.fits("killer");
});

test("regions are dragged or tapped, and clues get their signs", async ({ app }) => {
  await app.open({ puzzle: "kenken", grid: blank(2, 2), regions: ["aa", "aa"] });
  await app.press("3", "+", "Regions");
  await app.button("Next region").waitFor();
  await app.drag(app.cell(1, 1), app.cell(1, 2));
  await app.tap(app.cell(2, 1));
  await app.press("Next region");
  await app.tap(app.cell(2, 2));
  await app.model().toMatchObject({ grid: ["3+  .", " .  ."], regions: ["aa", "bc"] });
});

test("marks are tapped, and clues beside the grid are typed", async ({ app }) => {
  await app.open({ puzzle: "tents", grid: blank(2, 2) });
  await app.tap(app.cell(1, 1), app.spot("top 2"));
  await app.press("1");
  await app.model().toMatchObject({ grid: ["T.", ".."], top: [null, 1] });
  await app.press("Solve", "Unique?");
  await expect(app.claim).toContainText("Unique:");
});

test("a nonogram's runs are typed", async ({ app }) => {
  await app.open({ puzzle: "nonogram", rows: [[]], cols: [[], [], []] });
  await app.press("1", "1", "Next line");
  await app.press("1", "Next line", "Next line", "1");
  await app.model().toMatchObject({ rows: [[1, 1]], cols: [[1], [], [1]] });
});

test("a Sokoban level is drawn and played", async ({ app }) => {
  await app.open({ puzzle: "sokoban", level: ["@   "] });
  await app.press("Box");
  await app.tap(app.cell(1, 2));
  await app.press("Goal");
  await app.tap(app.cell(1, 3));
  await app.model().toMatchObject({ level: ["@$. "] });
  await app.press("Play");
  await app.button("Hint").waitFor();
  await app.tap(app.cell(1, 2));
  await expect(app.claim).toContainText("Won in 1 push");
});

test("sliding blocks are drawn, given a target and dragged there", async ({ app }) => {
  await app.open({ puzzle: "sliding-blocks", board: blank(1, 4), target: blank(1, 4) });
  await app.drag(app.cell(1, 1), app.cell(1, 2));
  await app.press("Target");
  await app.tap(app.cell(1, 1), app.cell(1, 3));
  await app.model().toMatchObject({ board: ["AA.."], target: ["..AA"] });
  await app.press("Play");
  await app.button("Hint").waitFor();
  await app.drag(app.spot(0), app.spot(2));
  await expect(app.claim).toContainText("Won in 1 move");
});

test("a model of moves gets another start, and is played", async ({ app }) => {
  const moves = { add: { set: { n: "n + 1" }, say: "add one" } };
  await app.open({ puzzle: "moves", variables: { n: [0, 9] }, start: { n: 0 }, moves, goal: "n == 5" });
  await app.press("4", "Play");
  await app.tap(app.spot("add one"));
  await expect(app.claim).toContainText("Won in 1 move, which is the fewest");
});
