import * as z from 'zod';
import { LineamentError } from '@/engine/errors';
import { dismissalSchema, exceptionSchema } from './exception-policy';
import { phrases } from './fields';
import { duplicatesPolicy, freshnessPolicy, tiersPolicy } from './health-policy';
import { measurePolicy } from './measure-policy';

export const policySchema = z.strictObject({
  pii: z
    .strictObject({
      /** A tag or term with one of these in its name marks personal data. */
      labels: phrases([
        'pii',
        'phi',
        'spi',
        'personal data',
        'personal information',
        'personally identifiable',
        'gdpr',
        'hipaa',
        'ccpa',
      ]),
      /** A person's decision that a column is not personal. Negated labels, such as Non-PII, count too. */
      notPersonalLabels: phrases(['anonymous', 'anonymised', 'anonymized']),
      /** More head nouns that identify a person, beside the built-in ones. */
      columnNames: phrases([]),
      /** More words for the people in your tables. */
      people: phrases([]),
    })
    .prefault({}),
  ownership: z
    .strictObject({
      /** A gap is high when this many assets depend on it, a report or a model among them. */
      highReach: z.int().positive().default(20),
    })
    .prefault({}),
  tiers: tiersPolicy,
  freshness: freshnessPolicy,
  duplicates: duplicatesPolicy,
  measure: measurePolicy,
  platforms: z
    .array(
      z.strictObject({
        name: z.string().min(1),
        connected: z.boolean(),
        hostsConsumers: z.boolean().optional(),
        expectedAssets: z.int().nonnegative().optional(),
      }),
    )
    .default([]),
  exceptions: z.array(exceptionSchema).default([]),
  dismissals: z.array(dismissalSchema).default([]),
});

export type Policy = z.output<typeof policySchema>;

export const DEFAULT_POLICY: Policy = policySchema.parse({});

export function parsePolicy(value: unknown, source: string): Policy {
  const parsed = policySchema.safeParse(value ?? {});
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'top level'}: ${message}`,
  );
  throw new LineamentError('bad-input', `${source} is not a valid policy. ${faults.join('; ')}`);
}
