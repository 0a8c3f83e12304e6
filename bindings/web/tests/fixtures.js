// What every test shares. Each also fails on an error in the page, or on a request to another host.

import { test as base, expect } from "@playwright/test";

export { expect };

export const test = base.extend({
  app: async ({ page, baseURL, hasTouch }, use, { project }) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page
      .context()
      .on("request", (request) => request.url().startsWith(baseURL) || faults.push(request.url()));
    const touch = (target) => (hasTouch ? target.tap() : target.click());
    const button = (name) => page.getByRole("button", { name, exact: typeof name === "string" });
    const app = {
      touch,
      button,
      press: (name) => touch(button(name)),
      claim: page.locator(".claim"),
      spot: (number) => page.locator(`.board [data-spot="${number}"]`),
      async open(model, fields = {}) {
        const text = typeof model === "string" ? model : JSON.stringify(model);
        await page.goto(`/#${new URLSearchParams({ ...fields, text })}`);
      },
      async choose(title) {
        await page.goto("/");
        await touch(
          page.locator(".card[href]", { has: page.getByRole("heading", { name: title, exact: true }) }),
        );
        await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
      },
      model: () => JSON.parse(new URLSearchParams(new URL(page.url()).hash.slice(1)).get("text")),
      /** Holds that nothing is wider than the screen, and keeps a screenshot if a folder is named. */
      async fits(name) {
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
          page.viewportSize().width,
        );
        const folder = process.env.SCREENSHOTS;
        if (folder) await page.screenshot({ path: `${folder}/${name}-${project.name}.png`, fullPage: true });
      },
    };
    await use(app);
    expect(faults).toEqual([]);
  },
});
