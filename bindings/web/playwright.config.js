import { defineConfig } from "@playwright/test";

const PORT = 8137;

export default defineConfig({
  testDir: "tests",
  workers: 2,
  expect: { timeout: 15_000 },
  reporter: "line",
  use: {
    baseURL: `http://127.0.0.1:${PORT}`,
    launchOptions: { executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" },
  },
  projects: [
    { name: "desktop", use: { viewport: { width: 1280, height: 800 } } },
    { name: "phone", use: { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true } },
  ],
  webServer: {
    command: `python3 -m http.server --bind 127.0.0.1 --directory dist ${PORT}`,
    port: PORT,
    stderr: "ignore",
  },
});
