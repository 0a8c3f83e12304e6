// What every test shares. Each also fails on an error in the page, or on a request to another host.

import { test as base, expect } from "@playwright/test";

export { expect };

export const LEVEL = { puzzle: "colour-sort", tubes: [["red", "blue"], ["blue", "red"], []] };

/** Keeps what the page would copy or save, where a test can read it in any browser. */
function intercept() {
  Object.defineProperty(navigator, "clipboard", {
    value: { writeText: async (text) => (window.copied = text) },
  });
  const createObjectURL = URL.createObjectURL;
  URL.createObjectURL = (blob) => createObjectURL((window.saved = blob));
  const click = HTMLAnchorElement.prototype.click;
  HTMLAnchorElement.prototype.click = function () {
    if (this.download) window.savedName = this.download;
    else click.call(this);
  };
}

export const test = base.extend({
  app: async ({ page, baseURL, hasTouch, colorScheme }, use, { project }) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
      "request",
      (request) =>
        [baseURL, "data:"].some((own) => request.url().startsWith(own)) || faults.push(request.url()),
    );
    await page.addInitScript(intercept);
    const touch = (target) => (hasTouch ? target.tap() : target.click());
    const button = (name) => page.getByRole("button", { name, exact: typeof name === "string" });
    const settled = () => expect(page.locator(".screen[aria-busy=false]")).toBeVisible();
    const middle = async (target) => {
      const measure = (own) => {
        const { x, y, width, height } = own.getBoundingClientRect();
        return own.isConnected && [x + width / 2, y + height / 2];
      };
      return (await target.evaluate(measure)) || middle(target);
    };
    const app = {
      faults,
      touch,
      button,
      claim: page.locator(".claim"),
      message: page.locator(".message"),
      editor: page.locator(".cm-content"),
      spot: (name) =>
        page.locator(
          typeof name === "number" ? `.board [data-spot="${name}"]` : `.board [aria-label^="${name}"]`,
        ),
      cell: (row, col) => app.spot(`row ${row}, column ${col}:`),
      async press(...names) {
        for (const name of names) await touch(button(name));
      },
      /** The picture is replaced at each change, so a spot is touched by its place. */
      async tap(...spots) {
        for (const spot of spots) {
          const place = await middle(spot);
          await (hasTouch ? page.touchscreen.tap(...place) : page.mouse.click(...place));
        }
      },
      async drag(first, ...spots) {
        await page.mouse.move(...(await middle(first)));
        await page.mouse.down();
        for (const spot of spots) await page.mouse.move(...(await middle(spot)));
        await page.mouse.up();
      },
      /** On a phone the settings take the place of the keys. */
      async fold() {
        await page.locator(".settings > *").first().waitFor({ state: "attached" });
        if (await page.locator(".fold").isVisible()) await touch(page.locator(".fold"));
      },
      async set(name, value) {
        await page.getByLabel(name, { exact: true }).press("Control+a");
        await page.keyboard.type(String(value));
      },
      async open(model, fields = {}) {
        const text = typeof model === "string" ? model : JSON.stringify(model);
        await page.goto("about:blank");
        await page.goto(`/#${new URLSearchParams({ ...fields, text })}`);
        await settled();
      },
      async choose(title) {
        await page.goto("/");
        await touch(page.locator(".card", { has: page.getByRole("heading", { name: title, exact: true }) }));
        await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
        await settled();
      },
      async openFiles(files) {
        const given = Object.entries(files).map(([name, own]) => ({
          name,
          mimeType: "text/plain",
          buffer: Buffer.from(own),
        }));
        await page.locator("input[type=file]").evaluate(
          (input, given) => {
            const transfer = new DataTransfer();
            given.forEach(({ name, bytes }) => transfer.items.add(new File([new Uint8Array(bytes)], name)));
            input.files = transfer.files;
            input.dispatchEvent(new Event("change"));
          },
          given.map(({ name, buffer }) => ({ name, bytes: [...buffer] })),
        );
      },
      async paste(target, text) {
        await target.evaluate((element, text) => {
          const event = new Event("paste", { bubbles: true, cancelable: true });
          element.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
        }, text);
      },
      async replaceText(text) {
        await app.editor.focus();
        await page.keyboard.press("Control+a");
        await app.paste(app.editor, text);
      },
      async saved(...names) {
        await page.evaluate(() => (window.saved = undefined));
        await app.press(...names);
        await page.waitForFunction(() => window.saved);
        return page.evaluate(async () => [window.savedName, await window.saved.text()]);
      },
      async fields() {
        return new URLSearchParams(await page.evaluate(() => location.hash.slice(1)));
      },
      /** The model in the address, to be polled. */
      model: () => expect.poll(async () => JSON.parse((await app.fields()).get("text"))),
      /** Holds that nothing is off the screen or cut, and keeps a screenshot if a folder is named. */
      async fits(name) {
        const overflows = () => {
          const { scrollWidth, scrollHeight } = document.documentElement;
          const parts = document.querySelectorAll(
            ".screen > *, .screen > header > *, .board > svg, .keys > *",
          );
          const isOff = (part) =>
            part.getBoundingClientRect().right > innerWidth + 1 ||
            (!part.closest(".pad") && part.getBoundingClientRect().bottom > innerHeight + 1);
          const isLong = parts.length > 0 && scrollHeight > innerHeight;
          return [...parts]
            .filter(isOff)
            .map((own) => own.outerHTML.slice(0, 80))
            .concat(scrollWidth > innerWidth || isLong ? ["the page"] : []);
        };
        expect(await page.evaluate(overflows), name).toEqual([]);
        const folder = process.env.SCREENSHOTS;
        if (folder)
          await page.screenshot({
            path: `${folder}/${project.name}-${colorScheme}/${name.replace(/[^\w-]/g, "")}.png`,
          });
      },
    };
    await use(app);
    expect(faults).toEqual([]);
  },
});
