import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { namedFault } from '@/engine/base/plain-faults';
import { storable } from './db/storable';

/** Text from a request, made safe to store. */
export function text(longest: number): z.ZodString {
  return z.string().max(longest).overwrite(storable);
}

export function requiredText(longest: number, whenEmpty: string): z.ZodString {
  return text(longest).trim().min(1, whenEmpty);
}

/** Whatever is wrong with a request is said in words that a form can show. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input, { error: namedFault });
  if (parsed.success) return parsed.data;
  const faults = unique(parsed.error.issues.map(({ message }) => message));
  throw new LineamentError('bad-input', faults.join(' '));
}
