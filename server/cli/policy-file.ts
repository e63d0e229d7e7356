import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { LineamentError, messageOf } from '@/engine/errors';
import type { Policy } from '@/engine/policy/policy';
import { parsePolicyText } from '@/engine/policy/policy-text';
import { explainFileError } from '@/server/file-errors';
import { textOf, toUtf8 } from '@/server/sources/export/decode';

export async function readPolicyText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error) => explainFileError(path, error));
  if (bytes.length === 0) return '';
  try {
    return textOf(await buffer(toUtf8(Readable.from([bytes]))));
  } catch (error) {
    throw new LineamentError('bad-input', `${path} is not YAML or JSON: ${messageOf(error)}`);
  }
}

export async function readPolicyFile(path: string): Promise<Policy> {
  return parsePolicyText(await readPolicyText(path), path);
}
