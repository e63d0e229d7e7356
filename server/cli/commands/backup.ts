import { count } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import { backUp } from '@/server/backup/back-up';
import { restore } from '@/server/backup/restore';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { storeOfProcess } from '../store';

interface Options {
  format: 'text' | 'json';
  replace?: boolean;
  withKey?: boolean;
}

const KEY_AFTER_RESTORE = {
  restored: 'The secret key came with it.',
  matches: 'The secret key here opens its stored secrets.',
  missing:
    'Its secret key is not here. Put it in LINEAMENT_SECRET_KEY or in secret.key in the data folder, or enter tokens, warehouses, webhooks and the mail password again.',
};

export async function runBackup(file: string, { format, replace, withKey }: Options): Promise<Outcome> {
  const result = await backUp(storeOfProcess(), file, { replace, withKey });
  return report(format, result, [
    `Backed up ${contentsOf(result.rows)} to ${file}.`,
    withKey
      ? 'It holds the secret key, so guard it as you would the tokens themselves.'
      : 'It does not hold the secret key. Keep that apart, or stored tokens will have to be entered again.',
  ]);
}

export async function runRestore(file: string, { format, replace }: Options): Promise<Outcome> {
  const result = await restore(storeOfProcess(), file, { replace });
  return report(format, result, [
    `Restored ${contentsOf(result.rows)}, as of ${result.createdAt}.`,
    KEY_AFTER_RESTORE[result.key],
    ...(result.movedTo ? [`What was here is now in ${result.movedTo}.`] : []),
  ]);
}

function contentsOf(rows: Record<string, number>): string {
  return `${count(rows.Catalog ?? 0, 'catalog')} with ${count(rows.Finding ?? 0, 'finding')}`;
}

function report(format: Options['format'], result: object, lines: string[]): Outcome {
  const output = format === 'json' ? jsonReport(result) : lines.map((line) => `${printable(line)}\n`);
  return { output, exitCode: EXIT.ok };
}
