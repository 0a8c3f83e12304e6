import { expect, test } from "./fixtures.js";

const SUDOKU = { puzzle: "sudoku", grid: ["12..", "34..", "21..", "43.1"] };

for (const title of ["Colour sort", "Toggle (Lights Out)", "Knight’s tour", "Set", "Pegs"]) {
  test(`${title} is played with a hint, undone and dealt anew`, async ({ page, app }) => {
    await app.choose(title);
    await app.press("Play");
    await expect(app.message).toContainText(/Moves: 0 · .*needed/);
    await app.press("Hint");
    await expect(app.message).toContainText("Hint: choose");
    for (let left = await page.locator(".hinted").count(); left > 0; left--) {
      await app.tap(page.locator(".next"));
      await expect(page.locator(".hinted")).toHaveCount(left - 1);
    }
    await page.reload();
    await expect(app.message).toContainText("Moves: 1 ·");
    await app.press("Undo");
    await expect(app.message).toContainText("Moves: 0 ·");
    const before = JSON.parse((await app.fields()).get("text"));
    await app.press("New deal", ...(["Colour sort", "Toggle (Lights Out)"].includes(title) ? ["Hard"] : []));
    await app.model().not.toEqual(before);
  });
}

test("a win says how many moves were the fewest, and toggle shows its target", async ({ page, app }) => {
  await app.open({ puzzle: "toggle", rows: 3, cols: 3, start: "010111010" }, { view: "play" });
  await expect(page.locator(".board")).toContainText("target");
  await app.spot(0).focus();
  for (const key of ["Enter", "Enter", "ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(app.claim).toHaveText("✓ Won in 3 moves. The fewest is 1.");
  await app.fits("won");
});

test("a number of two digits chooses its tube, card or digit", async ({ page, app }) => {
  await app.open(
    {
      puzzle: "colour-sort",
      tubes: [
        ["A", "B"],
        ["B", "A"],
      ],
      extra: 10,
    },
    { view: "play" },
  );
  await app.spot(0).focus();
  for (const key of ["1", "Enter", "1", "2"]) await page.keyboard.press(key);
  await expect(app.spot(11)).toHaveAccessibleName(/B$/);
  await app.choose("Set");
  await app.press("Play");
  await app.spot(0).focus();
  await page.keyboard.type("11");
  await expect.poll(async () => (await app.fields()).get("spots")).toBe("11");
  await app.open({ puzzle: "hidato", grid: ["1...", "....", "...."] }, { view: "play" });
  await app.cell(2, 2).focus();
  await page.keyboard.type("12");
  await expect(app.cell(2, 2)).toHaveAccessibleName(/: 12$/);
});

test("Set's new deal has values that the last one lacked", async ({ app }) => {
  const cards = ["oval", "diamond", "squiggle"].flatMap((shape) =>
    ["one", "two"].map((number) => ["red", shape, number]),
  );
  await app.open({ puzzle: "set", features: ["colour", "shape", "number"], cards }, { view: "play" });
  await app.press("New deal");
  await expect
    .poll(async () => (await app.fields()).get("text"))
    .toMatch(/(?=.*purple)(?=.*green)(?=.*three)/s);
});

test("pencil marks are kept until their cell is filled", async ({ page, app }) => {
  const key = (digit) => page.locator(`.board [aria-label="${digit}"]`);
  await app.open(SUDOKU, { view: "play" });
  await app.press("Pencil");
  // Only the last tap leaves 3 and 4, so the reload comes after all have been handled.
  await app.tap(app.cell(1, 3), key(1), key(4), key(3), key(1));
  await expect(page.locator(".pencil")).toHaveText(["3", "4"]);
  await page.reload();
  await expect(page.locator(".pencil")).toHaveText(["3", "4"]);
  await app.fits("pencil");
  await app.tap(key(3));
  await expect(page.locator(".pencil")).toHaveCount(0);
  await app.press("Undo");
  await expect(page.locator(".pencil")).toHaveText(["3", "4"]);
});

for (const [view, first, last] of [
  ["play", "Hint", "New deal"],
  ["solve", "Compare", "Count"],
]) {
  test(`${first} is not moved from under a finger by a button that comes late`, async ({ page, app }) => {
    await page.addInitScript((name) => {
      window.places = new Set();
      new MutationObserver(() => {
        const button = [...document.querySelectorAll("button")].find((own) => own.textContent === name);
        const { left, right } = button?.getBoundingClientRect() ?? {};
        if (button) window.places.add(`${left} to ${right}`);
      }).observe(document, { subtree: true, childList: true });
    }, first);
    await app.open(SUDOKU, { view });
    await app.button(last).waitFor();
    expect(await page.evaluate(() => [...window.places])).toHaveLength(1);
  });
}

test("a clash is marked, and a hint shows its reason or the mistake", async ({ page, app }) => {
  await app.open(SUDOKU, { view: "play" });
  await app.press("Hint");
  await expect(app.message).toContainText(/has each digit once.* is \d/);
  await expect(page.locator(".board .grounds").first()).toBeAttached();
  await app.cell(1, 4).focus();
  await page.keyboard.press("2");
  await expect(app.message).toContainText("This breaks the rule that row 1 has each digit once");
  await expect(page.locator(".board .clash")).toHaveCount(2);
  await app.fits("clash");
  await app.press("Hint");
  await expect(app.message).toContainText("has a mistake");
});

test("an area is spread from its clue with one drag", async ({ app }) => {
  await app.open({ puzzle: "shikaku", grid: ["3..", "..3"] }, { view: "play" });
  await app.drag(app.cell(1, 1), app.cell(1, 2), app.cell(1, 3));
  await expect(app.spot("row 1, column 3: in the rectangle of r1c1")).toBeVisible();
  await app.drag(app.cell(2, 3), app.cell(2, 2), app.cell(2, 1));
  await expect(app.claim).toContainText("Won");
});

test("a loop is drawn with one drag", async ({ app }) => {
  await app.open({ puzzle: "slitherlink", grid: ["4"] }, { view: "play" });
  await app.drag(app.spot("above"), app.spot("right"), app.spot("below"), app.spot("left"));
  await expect(app.claim).toContainText("Won in 4 moves");
});

test("a logic puzzle is dealt at a difficulty", async ({ page, app }) => {
  await app.open(SUDOKU, { view: "play" });
  await app.press("New deal");
  await app.fits("difficulty");
  await app.press("Easy");
  await app.model().not.toEqual(SUDOKU);
  await app.press("Solve", "Unique?");
  await expect(page.locator(".claim")).toContainText("Unique:");
});

test("the cheapest moves are not called the fewest, and Sokoban counts pushes", async ({ app }) => {
  const moves = {
    step: { if: "x < 3", set: { x: "x + 1" } },
    jump: { if: "x == 0", set: { x: "3" }, cost: 10 },
  };
  await app.open(
    { puzzle: "moves", variables: { x: [0, 3] }, start: { x: 0 }, moves, goal: "x == 3" },
    { view: "solve" },
  );
  await expect(app.claim).toContainText("a cost of 3, which is proved the best");
  await app.press("Play");
  await expect(app.message).toContainText("Moves: 0 · Still needed: 3");
  await app.choose("Sokoban");
  await app.press("Solve");
  await expect(app.claim).toContainText(/\d+ pushes, which is proved the fewest/);
});

test("an empty or mistyped level gets no green win", async ({ page, app }) => {
  await app.open({ puzzle: "colour-sort", capacity: 4, tubes: [[], []] }, { view: "play" });
  await expect(app.claim).toContainText("nothing to do");
  await app.open(
    { puzzle: "colour-sort", tubes: [["A", "A", "A"], ["B", "B", "B"], ["C"], ["C"]] },
    { view: "play" },
  );
  await app.tap(app.spot(2), app.spot(3));
  await expect(app.claim).toContainText("Check the puzzle. As it is entered: Won in 1 move");
  await expect(page.locator(".good")).toHaveCount(0);
});
