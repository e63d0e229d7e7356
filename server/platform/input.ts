import * as z from 'zod';
import { storable } from './db/storable';

/** Text from a request, made safe to store. */
export function text(longest: number): z.ZodString {
  return z.string().max(longest).overwrite(storable);
}

export function requiredText(longest: number, whenEmpty: string): z.ZodString {
  return text(longest).trim().min(1, whenEmpty);
}
