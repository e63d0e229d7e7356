import * as z from 'zod';
import type { Prisma } from './generated/client';

/** Postgres refuses NUL and half a surrogate pair, and a catalog's text may hold either. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\ufffd');
}

/** How JSON spells those. Text that only looks like it costs a second pass. */
const UNSTORABLE_ESCAPE = /\\u(?:0000|d[89a-f])/;

export function storableJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!UNSTORABLE_ESCAPE.test(json)) return json;
  return JSON.stringify(value, (_key, member) => (typeof member === 'string' ? storable(member) : member));
}

export function storableCopy<Value>(value: Value): Value {
  return JSON.parse(storableJson(value));
}

/** For a JSON column. */
export function asJson(value: object): Prisma.InputJsonObject {
  return storableCopy(value) as Prisma.InputJsonObject;
}

/**
 * Reads a JSON column. It returns what is stored, since Zod's copy would drop unknown fields and reorder the rest.
 * A mismatch is no ZodError, which would pass for the caller's bad input.
 */
export function fromJson<Schema extends z.ZodType>(schema: Schema, stored: unknown): z.output<Schema> {
  const { error } = schema.safeParse(stored);
  if (error) throw new Error(`Stored JSON does not fit its schema.\n${z.prettifyError(error)}`);
  return stored as z.output<Schema>;
}
