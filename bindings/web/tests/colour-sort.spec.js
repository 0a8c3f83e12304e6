import { LEVEL, expect, test } from "./fixtures.js";

const tubes = (text) => text.split(" ").map((tube) => [...tube.replace("-", "")]);

test("a level is copied with one tap for each item, and mended in place", async ({ page, app }) => {
  await app.choose("Colour sort");
  await app.fold();
  await app.press("Empty all");
  await app.set("Tubes", 3);
  await app.set("Capacity", 2);
  await app.set("Rows of tubes", 3);
  await app.fits("settings");
  await app.fold();
  await app.press("red", "blue", "blue", "blue");
  await expect(page.locator(".board .clash")).not.toHaveCount(0);
  await expect(app.button("olive")).toBeInViewport({ ratio: 1 });
  await app.fits("miscounted");
  await app.tap(app.spot("tube 2, place 1"));
  await app.press("red");
  await expect(page.locator(".board .clash")).toHaveCount(0);
  await app.model().toMatchObject({ tubes: [["red", "blue"], ["red", "blue"], []], capacity: 2, rows: 3 });
});

test("each move is shown as a pour, with words", async ({ page, app }) => {
  await app.open(LEVEL, { view: "solve" });
  await expect(page.locator(".caption")).toHaveText(/Move 1 of 3: pour 1 \w+ from tube \d into tube 3/);
  await expect(page.locator(".board .arrow")).toBeAttached();
  await app.press("Next");
  await expect.poll(() => page.locator(".board").innerHTML()).toContain('repeatCount="1"');
  await expect(app.spot(2)).toHaveAccessibleName(/red|blue/);
  await page.reload();
  await expect(page.locator(".caption")).toContainText("Move 2 of 3");
  await app.press("Back");
  await expect(app.spot(2)).toHaveAccessibleName(/empty/);
  await app.press("Play all");
  await expect(page.locator(".caption")).toHaveText("All 3 moves made.");
});

test("a level of five colours with hidden items is finished with one Solve", async ({ page, app }) => {
  test.setTimeout(120_000);
  const truth = [
    "blue red yellow green",
    "purple purple red blue",
    "green yellow blue red",
    "yellow green purple green",
    "red blue yellow purple",
  ].map((own) => own.split(" "));
  await app.open({ puzzle: "colour-sort", tubes: [...truth.map((own) => ["?", "?", "?", own[3]]), [], []] });
  let taps = 0;
  const press = (name) => (taps++, app.press(name));
  await press("Solve");
  for (const hidden = truth.map(() => 3); hidden.some(Boolean);) {
    await expect(app.claim).toContainText(/say what you see/);
    const moves = Number((await app.claim.textContent()).match(/\d+/)[0]);
    for (let move = 0; move < moves; move++) await press("Next");
    await expect(app.claim).toContainText("What colour is now on top");
    await app.fits("hidden");
    const tube = (await app.claim.textContent()).match(/\d+/)[0] - 1;
    await press(truth[tube][--hidden[tube]]);
  }
  await expect(app.claim).toContainText("✓ Solved from here");
  test.info().annotations.push({ type: "taps", description: String(taps) });
  expect(taps).toBeLessThan(50);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a stuck level gets a tube, or starts again with the colours learnt", async ({ app }) => {
  await app.open(
    { puzzle: "colour-sort", comment: "Level 9", capacity: 2, tubes: tubes("?A ?B A") },
    { view: "solve" },
  );
  await app.press("Next", "red");
  await expect(app.claim).toContainText("no solution from here");
  await app.fits("stuck");
  await app.press("Add a tube");
  await expect(app.claim).toContainText("say what you see");
  await app.press("Undo", "Start again with what is known");
  await app.model().toMatchObject({ comment: "Level 9", tubes: [["red", "A"], ["?", "B"], ["A"]] });
});

test("a tube is offered only where it would do", async ({ app }) => {
  await app.open({ puzzle: "colour-sort", tubes: tubes("AB BA") }, { view: "solve" });
  await expect(app.message).toContainText("one more tube would do");
  await app.press("Add a tube");
  await expect(app.claim).toContainText("3 moves");
  await app.open({ puzzle: "colour-sort", tubes: tubes("AA AB") }, { view: "solve" });
  await expect(app.claim).toContainText("no solution");
  await expect(app.button("Add a tube")).toHaveCount(0);
});

test("a hidden item is named in a game too", async ({ app }) => {
  await app.open({ puzzle: "colour-sort", tubes: tubes("?A AB -") }, { view: "play" });
  await app.tap(app.spot(0), app.spot(2));
  await app.press("B");
  await expect(app.message).toContainText("Fewest still needed: 2");
});

test("a mistyped level gets no green claim, and its warning is in view", async ({ page, app }) => {
  await app.open(
    { puzzle: "colour-sort", tubes: [["red", "blue"], ["blue", "rde"], [], []] },
    { view: "solve" },
  );
  await expect(app.claim).toContainText("Check the puzzle");
  await expect(page.locator(".good")).toHaveCount(0);
  await expect(page.getByText(/appears/).first()).toBeInViewport({ ratio: 1 });
  await app.fits("mistyped");
});

test("a level with hidden items is warned of too", async ({ app }) => {
  await app.open({ puzzle: "colour-sort", tubes: tubes("?AA ?AA BB CCC -") });
  await expect(app.message).toContainText("A appears 4 times");
});

test("an empty level is not called solved", async ({ app }) => {
  await app.open({ puzzle: "colour-sort", capacity: 4, tubes: [[], []] }, { view: "solve" });
  await expect(app.claim).toContainText("nothing to do");
  await expect(app.message).toContainText("Every tube is empty");
});
