import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import type * as z from 'zod';
import { LineamentError } from '@/engine/errors';

const MOST_FORM_BYTES = 16_384;

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** For the small forms that anybody may send. */
export async function readJson<Schema extends z.ZodType>(
  request: IncomingMessage,
  schema: Schema,
): Promise<z.output<Schema>> {
  if (!(Number(request.headers['content-length']) <= MOST_FORM_BYTES))
    throw new LineamentError('bad-input', `Send a Content-Length, of at most ${MOST_FORM_BYTES} bytes.`);
  const parsed = schema.safeParse(
    await json(request).catch(() => {
      throw new LineamentError('bad-input', 'The request is not JSON.');
    }),
  );
  if (parsed.success) return parsed.data;
  throw new LineamentError('bad-input', parsed.error.issues.map(({ message }) => message).join(' '));
}
