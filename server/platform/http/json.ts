import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { parseInput } from '@/server/platform/input';
import { bodyWithin, FORM_LIMIT } from './limits';

/** For the small forms that anybody may send. */
export async function readJson<Schema extends z.ZodType>(
  request: IncomingMessage,
  schema: Schema,
): Promise<z.output<Schema>> {
  return parseInput(schema, parseJson(await text(bodyWithin(request, FORM_LIMIT))));
}

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    throw new LineamentError('bad-input', 'The request is not JSON.');
  }
}
