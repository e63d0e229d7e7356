import { expect, test } from 'vitest';
import * as z from 'zod';
import { fromJson } from './storable';

const schema = z.object({ a: z.number(), b: z.object({ c: z.string() }) });

test('stored JSON keeps its order, and the fields that its schema does not name', () => {
  const text = '{"b":{"more":1,"c":""},"a":1}';
  expect(JSON.stringify(fromJson(schema, JSON.parse(text)))).toBe(text);
});

test('stored JSON that does not fit is refused by its path, and its values are not repeated', () => {
  const read = () => fromJson(schema, { a: 1, b: { c: ['s3cret'] } });
  expect(read).toThrow('at b.c');
  expect(read).not.toThrow('s3cret');
});
