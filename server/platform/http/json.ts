import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';
import { bodyWithin, FORM_LIMIT } from './limits';

/** For the small forms that anybody may send. */
export async function readJson<Schema extends z.ZodType>(
  request: IncomingMessage,
  schema: Schema,
): Promise<z.output<Schema>> {
  const parsed = schema.safeParse(parseJson(await text(bodyWithin(request, FORM_LIMIT))));
  if (parsed.success) return parsed.data;
  throw new LineamentError('bad-input', parsed.error.issues.map(({ message }) => message).join(' '));
}

function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    throw new LineamentError('bad-input', 'The request is not JSON.');
  }
}
