import { readFileSync } from "node:fs";

import { expect, test } from "./fixtures.js";

const MINES = readFileSync("../../examples/mines.toml", "utf8");

test("an error is marked in its place, and scrolled to", async ({ page, app }) => {
  await app.open(`{"puzzle": "queens",${"\n".repeat(200)} "size": eight}`);
  await expect(page.getByRole("alert")).toContainText("Line 201");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("eight");
  await expect(page.locator(".cm-lintRange-error")).toBeInViewport();
  await expect(page.locator(".cm-lineNumbers").getByText("201")).toBeInViewport();
  await app.fits("error");
  await app.press("Go to line 201");
  await expect(app.editor).toBeFocused();
  for (let letter = 0; letter < 5; letter++) await page.keyboard.press("Delete");
  await page.keyboard.type("8");
  await expect(page.locator(".tok-number")).toHaveText("8");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await page.keyboard.press("Control+z");
  await expect(page.locator(".cm-lintRange-error")).toBeAttached();
});

test("the schema completes fields and their values", async ({ page, app }) => {
  await app.open('{"puzzle": "colour-sort", "tubes": [["A"]]', { view: "text" });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Colour sort");
  await app.editor.focus();
  await page.keyboard.press("End");
  await page.keyboard.type(', "rul');
  await expect(page.locator(".cm-completionInfo")).toContainText("How much a move takes");
  await page.keyboard.type('e": "');
  await expect(page.locator(".cm-completionLabel")).toHaveText(["ball", "pour", "whole-run"]);
  await app.fits("completion");
});

test("an example keeps the comment that explains it", async ({ app }) => {
  await app.choose("Moves");
  await expect(app.message).toContainText("Bridge and torch");
  await app.choose("SAT");
  await expect(app.editor).toContainText("no three evenly spaced");
});

test("messages offer buttons, and speak of no flag", async ({ page, app }) => {
  await app.open("# top first\nred blue\nblue red\n-\n", { name: "level.tubes" });
  await expect(page.getByRole("alert")).not.toContainText("-D");
  await app.fits("offers");
  await app.press("Set order to top-first");
  await expect(app.spot("tube 1, place 1")).toHaveAccessibleName(/blue/);
  for (const text of ["what is this?", "p cnf 1 1\n1 0\n", "p edge 2 1\ne 1 2\n"]) {
    await app.open(text);
    await expect(app.message).toContainText(/format|as/);
    await expect(app.message).not.toContainText(/--|-D/);
  }
});

test("a file's name and number do not stick to a text that is pasted over it", async ({ page, app }) => {
  await app.open("1234341221434...\n1234341221434..1\n", { name: "two.sudoku", index: "1", view: "text" });
  await app.replaceText("p cnf 1 1\n1 0\n");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("SAT");
  await expect.poll(async () => [...(await app.fields()).keys()]).toEqual(["view", "text"]);
});

test("one bad puzzle hides none of the others, and each is marked", async ({ page, app }) => {
  await app.open(
    ['{"puzzle": "queens", "size": 0}', '{"puzzle": "queens", "size": 4}', '{"puzzle": "quens"}'].join("\n"),
  );
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(2);
  await app.press("Puzzle: one more", "Solve", "Count");
  await expect(app.claim).toContainText("Exactly 2 solutions");
});

test("a user's kind is entered by touch, played, and redrawn as its file is edited", async ({
  page,
  app,
}) => {
  await page.goto("/");
  await app.openFiles({ "mines.toml": MINES });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Mines");
  await app.fold();
  await app.set("Rows", 1);
  await app.set("Columns", 2);
  await app.fold();
  await app.press("1", "Play");
  await app.button("Hint").waitFor();
  await app.tap(app.cell(1, 2));
  await expect(app.claim).toContainText("Won in 1 move");
  await app.press("Text", "Its rules");
  await app.replaceText(MINES.replace("numbers = [0, 8]", 'numbers = [0, 8], look = "island"'));
  await expect(page.locator(".board circle")).toHaveCount(1);
  await app.fits("kind");
  await app.replaceText(MINES.replace("around(p)", "arond(p)"));
  await expect(page.locator(".cm-lintRange-error")).toContainText("arond");
});

test("a model is opened together with the kind file that it names, or before it", async ({ page, app }) => {
  const model = '{"puzzle": "mines.toml", "grid": ["1.", "1."]}';
  await app.open(model, { view: "count" });
  await expect(page.getByRole("alert")).toContainText("open that file too");
  await app.openFiles({ "mines.toml": MINES });
  await expect(app.claim).toContainText("Exactly 2 solutions");
  await app.openFiles({ "mines.toml": MINES, "one.json": model.replace(', "1."', "") });
  await expect(app.cell(1, 1)).toHaveAccessibleName(/1$/);
  await app.press("Solve", "Count");
  await expect(app.claim).toContainText("Exactly 1 solution");
});

test("the rules of a built-in kind are edited", async ({ app }) => {
  await app.choose("Akari");
  await app.press("Menu", "Edit the rules");
  await expect(app.editor).toContainText('name = "akari"');
  expect((await app.saved("Menu", "Save the kind file"))[0]).toBe("akari.toml");
  await app.press("Solve");
  await expect(app.claim).toContainText("✓ Solved");
});

test("every unknown or mistyped field of a model is marked", async ({ page, app }) => {
  await app.open(
    { puzzle: "colour-sort", foo: 1, tubes: [["A", true], null], rule: "tip", bar: 2 },
    { view: "text" },
  );
  await expect(page.locator(".cm-lintRange-error")).toHaveText(['"foo"', "true", "null", '"rule"', '"bar"']);
});

for (const [what, text, marked] of [
  [
    "sudoku",
    '{"puzzle": "sudoku", "foo": 1, "grid": ["1x..", "....", "..y.", "...."], "bar": 2}',
    ['"foo"', "x", "y", '"bar"'],
  ],
  [
    "model of constraints",
    '{"puzzle": "constraints", "variables": {"x": [0, 3]}, "constraints": ["x < y", "x > 0", "z == x"]}',
    ["y", "z"],
  ],
  ["DIMACS file", "p cnf 2 3\n1 a 0\n2 0\nb 1 0\n", ["a", "b"]],
  [
    "model with lost commas",
    '{\n"puzzle": "sudoku",\n"grid": [\n"1..."\n"..2.",\n"...."\n".3.."\n]\n}',
    ['"..2."', '".3.."'],
  ],
  [
    "model with a lost bracket",
    '{\n"puzzle": "sudoku",\n"grid": ["1...",\n"box": [2, 2],\n"diagonals": true\n}',
    [":"],
  ],
]) {
  test(`every error of a ${what} is marked, and nothing else`, async ({ page, app }) => {
    await app.open({ puzzle: "queens", size: 4 }, { view: "text" });
    await app.replaceText(text);
    await expect(page.locator(".cm-lintRange-error")).toHaveText(marked);
  });
}

test("the rules of a kind do not stick to another puzzle", async ({ app }) => {
  await app.choose("Akari");
  await app.press("Menu", "Edit the rules", "The puzzle");
  await app.replaceText('{"puzzle": "queens", "size": 4}');
  await expect(app.button("Its rules")).toHaveCount(0);
});
