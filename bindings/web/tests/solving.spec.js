import { LEVEL, expect, test } from "./fixtures.js";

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

test("long work shows progress, and keeps its best when it is stopped", async ({ page, app }) => {
  await app.open(LONG_RULER, { view: "solve" });
  await expect(page.getByText(/Working for .* best so far/)).toBeVisible();
  await app.fits("working");
  await app.press("Stop");
  await expect(app.claim).toContainText("is not proved best");
  await app.press("Text", "Solve");
  await expect(app.claim).toContainText("is not proved best");
  await app.fits("stopped");
  await app.open({ puzzle: "queens", size: 19 }, { view: "count" });
  await app.press("Stop");
  await expect(app.claim).toContainText("The count was stopped");
});

test("running out of memory is a message, and the next solve works", async ({ page, app }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "deviceMemory", { value: 0.5 }));
  await app.open({ puzzle: "knights-tour", rows: 4000, cols: 4000 }, { view: "solve" });
  await expect(page.getByText("ran out of memory")).toBeVisible();
  await app.press("Menu", "Example: knights-tour");
  await app.button("Enter").waitFor();
  await app.press("Solve");
  await expect(app.claim).toContainText("✓ Solved");
});

test("the backends are compared as bars", async ({ page, app }) => {
  await app.open({ puzzle: "queens", size: 6 }, { view: "compare" });
  await expect(app.claim).toContainText("that finished agree");
  await app.press("Counting");
  await expect(app.claim).toContainText("that finished agree");
  await expect(page.locator(".bars")).toContainText(/the default.*bitset.*batsat/);
  await app.fits("compare");
});

test("backends that did not finish are not said to agree", async ({ app }) => {
  await app.open(LONG_RULER, { view: "compare" });
  await expect(app.claim).toHaveText("No backend finished by itself, so there is nothing to compare.", {
    timeout: 50_000,
  });
});

test("a list that is cut says so", async ({ app }) => {
  await app.open(
    { puzzle: "set", features: ["name"], cards: [..."abcdefghijkl"].map((own) => [own]) },
    { view: "solve" },
  );
  await expect(app.claim).toContainText("220 solutions");
  await expect(app.message).toContainText("Only the first 200 are shown");
});

test("Unique? says that it ignores the objective, and is offered only where it applies", async ({
  page,
  app,
}) => {
  await app.open(
    { puzzle: "constraints", variables: { x: [0, 3] }, constraints: ["x > 1"], minimise: "x" },
    { view: "unique" },
  );
  await expect(app.claim).toContainText("Not unique");
  await expect(app.message).toContainText("not only the best ones");
  await app.press("Next");
  await expect(page.locator(".caption")).toHaveText("Solution 2 of 2");
  await app.fits("not-unique");
  for (const title of ["Colour sort", "Fillit", "Sokoban", "Jumping maze", "Moves"]) {
    await app.choose(title);
    await app.press("Solve");
    await expect(page.getByRole("group", { name: "Question" }).getByRole("button")).toHaveText([
      "Answer",
      "Compare",
    ]);
  }
});

test("SAT and FlatZinc answer in words", async ({ page, app }) => {
  await app.open("p cnf 2 2\n1 0\n-2 0\n", { view: "solve" });
  await expect(page.locator(".stage pre")).toHaveText("True: 1\nFalse: 2\n");
  await app.open("p cnf 1 2\n1 0\n-1 0\n", { view: "solve" });
  await expect(app.claim).toContainText("no solution");
  await expect(page.locator(".screen")).not.toContainText("UNSATISFIABLE");
  await app.open("var 1..3: x :: output_var;\nsolve maximize x;\n", { view: "solve" });
  await expect(page.locator(".stage pre")).toHaveText("x: 3\n");
});

test("a conflict is given in the words of its rules", async ({ app }) => {
  await app.open(
    { puzzle: "constraints", variables: { x: [0, 3] }, constraints: ["x > 1", "x != 0", "x < 1"] },
    { view: "solve" },
  );
  await expect(app.message).toContainText(/These cannot all hold:.*x < 1/);
});

test("a logic puzzle is explained step by step", async ({ page, app }) => {
  await app.choose("Akari");
  await app.press("Solve", "Explain", "Next");
  await expect(page.locator(".caption")).toContainText(/Step 2 of \d+\. \w/);
  await app.fits("explain");
});

test("markup in a link stays text", async ({ page, app }) => {
  const name = '<img src=x id="run">"&';
  await app.open({ ...LEVEL, comment: name, tubes: [[name, "b"], ["b", name], []] });
  await expect(app.button(name)).toBeVisible();
  await app.press("Solve");
  await expect(app.claim).toContainText("3 moves");
  await expect(app.spot(0)).toHaveAccessibleName(/<img src=x id="run">"&/);
  await expect(page.locator("#run")).toHaveCount(0);
});

test("a question that does not apply gives way to the answer", async ({ app }) => {
  await app.open({ puzzle: "colour-sort", tubes: [["A", "B"], ["B", "A"], []] }, { view: "unique" });
  await expect(app.claim).toContainText("3 moves");
});
