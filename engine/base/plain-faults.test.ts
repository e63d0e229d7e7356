import { expect, test } from 'vitest';
import * as z from 'zod';
import { namedFault } from './plain-faults';

const platform = z.strictObject({ name: z.string().trim().min(1).max(5), expectedAssets: z.int().min(0) });
const form = z
  .strictObject({
    platforms: z.array(platform.partial()).max(2),
    share: z.number().positive(),
    kind: z.enum(['slack', 'webhook']),
    reason: z.string().min(1, 'Give a reason.'),
  })
  .partial();

test.each([
  [{ platforms: [{}, { name: '  ' }] }, 'Platform 2, name: Fill this in.'],
  [{ platforms: [{ name: 'tableau' }] }, 'Platform 1, name: Give at most 5 characters.'],
  [{ platforms: [{ expectedAssets: 1.5 }] }, 'Platform 1, expected assets: Give a whole number.'],
  [{ platforms: [{ expectedAssets: -1 }] }, 'Platform 1, expected assets: Give at least 0.'],
  [{ platforms: [{}, {}, {}] }, 'Platforms: Give at most 2 entries.'],
  [{ share: 0 }, 'Share: Give more than 0.'],
  [{ share: '' }, 'Share: Give a number.'],
  [{ share: null }, 'Share: Fill this in.'],
  [{ kind: 'email' }, 'Kind: Choose one of slack, webhook.'],
  [{ colour: 1 }, 'The request: There is no setting called colour.'],
  [{ reason: '' }, 'Give a reason.'],
])('%j is told as %j', (input, message) => {
  const { error } = form.safeParse(input, { error: namedFault });
  expect(error.issues.map((issue) => issue.message)).toEqual([message]);
});
