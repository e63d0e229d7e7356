import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { parse } from 'yaml';
import { LineamentError, messageOf } from '@/engine/errors';
import { type Policy, parsePolicy } from '@/engine/policy/policy';
import { explainFileError } from '@/server/file-errors';
import { textOf, toUtf8 } from '@/server/sources/export/decode';

export async function readPolicyFile(path: string): Promise<Policy> {
  const bytes = await readFile(path).catch((error) => explainFileError(path, error));
  if (bytes.length === 0) throw new LineamentError('bad-input', `${path} is empty.`);
  let value: unknown;
  try {
    // JSON is YAML, so one parser reads both.
    const text = textOf(await buffer(toUtf8(Readable.from([bytes]))));
    // A key with nothing under it takes its default.
    value = parse(text.replace(/\r\n?/g, '\n'), (_key, member) => member ?? undefined);
  } catch (error) {
    throw new LineamentError('bad-input', `${path} is not YAML or JSON: ${messageOf(error)}`);
  }
  return parsePolicy(value, path);
}
