import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Page } from "@playwright/test";

const onPath = process.env.PATH?.split(delimiter).map((folder) => join(folder, "chromium"));

/** The system's Chromium, which can reach nothing but this machine. */
export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath?.find((path) => existsSync(path)),
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  ],
};

/** Drops real files or folders on the page, through the same path as the desktop's own drag. */
export async function drop(page: Page, ...files: string[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 200,
      y: 200,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  }
  await session.detach();
}
