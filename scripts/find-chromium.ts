import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** The browser in CHROMIUM_PATH or on PATH. Undefined leaves it to Playwright's own. */
export function findChromium(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return (
    process.env.CHROMIUM_PATH ||
    NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  );
}
