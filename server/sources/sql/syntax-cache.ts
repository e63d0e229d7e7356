import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Parsed, SYNTAX_VERSION } from '@/engine/sql/syntax';
import { dependencies } from '@/package.json';
import type { SqlRequest } from './sql-worker';

const KEPT_MS = 30 * 24 * 60 * 60_000;

/** Parsed SQL, a file for each text. It only saves time, so any failure counts as a miss. */
export class SyntaxCache {
  constructor(private readonly home: string) {}

  keyOf({ text, grammar }: SqlRequest): string {
    return createHash('sha256')
      .update(JSON.stringify([SYNTAX_VERSION, dependencies['@polyglot-sql/sdk'], grammar, text]))
      .digest('hex');
  }

  read(key: string): Parsed | undefined {
    try {
      const parsed = JSON.parse(readFileSync(this.pathOf(key), 'utf8'));
      return Array.isArray(parsed.statements) || typeof parsed.error === 'string' ? parsed : undefined;
    } catch {
      return undefined;
    }
  }

  write(key: string, json: string): void {
    const path = this.pathOf(key);
    const draft = `${path}.${randomUUID()}`;
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(draft, json);
      renameSync(draft, path);
    } catch {
      // The data folder may be read-only, as it often is in CI, or full.
      rm(draft, { force: true }).catch(() => {});
    }
  }

  /** Drops what has been neither written nor read for a month. Where reads leave no mark, it is parsed again. */
  async prune(): Promise<void> {
    const folder = join(this.home, 'sql-cache');
    for (const name of await readdir(folder, { recursive: true }).catch(() => [])) {
      const file = await stat(join(folder, name)).catch(() => null);
      if (file?.isFile() && Date.now() - Math.max(file.atimeMs, file.mtimeMs) > KEPT_MS)
        await rm(join(folder, name)).catch(() => {});
    }
  }

  private pathOf(key: string): string {
    return join(this.home, 'sql-cache', key.slice(0, 2), `${key.slice(2)}.json`);
  }
}
