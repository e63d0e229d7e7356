import type { Prisma } from './generated/client';

/** Postgres refuses NUL and half a surrogate pair, and a catalog's text may hold either. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\ufffd');
}

export function storableCopy<Value>(value: Value): Value {
  return JSON.parse(
    JSON.stringify(value, (_key, member) => (typeof member === 'string' ? storable(member) : member)),
  );
}

/** For a JSON column. */
export function asJson(value: object): Prisma.InputJsonObject {
  return storableCopy(value) as Prisma.InputJsonObject;
}
