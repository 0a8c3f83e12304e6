import { defineConfig } from "@playwright/test";

const PORT = 8137;
const chromium = { launchOptions: { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" } };
// Playwright drives an ordinary Firefox by WebDriver BiDi. Its version is pinned, because later ones
// send commands that Debian's Firefox does not know.
const firefox = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr" },
};
const desktop = { viewport: { width: 1280, height: 800 } };

export default defineConfig({
  testDir: "tests",
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  reporter: "line",
  use: { baseURL: `http://127.0.0.1:${PORT}`, colorScheme: process.env.THEME ?? "light" },
  projects: [
    { name: "desktop", use: { ...chromium, ...desktop } },
    {
      name: "phone",
      use: { ...chromium, viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true },
    },
    { name: "firefox", use: { ...firefox, ...desktop }, grepInvert: /@chromium/ },
  ],
  webServer: {
    command: `python3 -m http.server --bind 127.0.0.1 --directory dist ${PORT}`,
    port: PORT,
    stderr: "ignore",
  },
});
