import { defineConfig } from "@playwright/test";
import { launchOptions } from "./support/chromium";

// The limits only turn a hang into a failure, so they are far above what a busy machine needs.
export default defineConfig({
  outputDir: "../target/playwright",
  reporter: "list",
  forbidOnly: true,
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 45_000 },
  projects: [{ name: "check" }, { name: "measure", testMatch: "*.measure.ts", timeout: 0 }],
  use: { launchOptions, viewport: { width: 1440, height: 900 }, actionTimeout: 45_000 },
});
