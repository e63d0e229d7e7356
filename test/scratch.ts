import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A temporary folder. Anything but text or bytes is written to it as JSON. */
export function createScratch() {
  const folder = mkdtempSync(join(tmpdir(), 'lineament-test-'));
  return {
    folder,
    write(name, content) {
      const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
      writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 2));
      return join(folder, name);
    },
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}
