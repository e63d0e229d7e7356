import * as z from 'zod';
import { LineamentError } from '@/engine/errors';

// Patterns are whole words and phrases, not regular expressions, so none can hang a scan.
const phrases = (defaults: string[]) => z.array(z.string().trim().min(1)).default(defaults);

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
  /** Most important first. A label, or a property's name and value, places an asset in a tier. */
  tiers: z.array(z.strictObject({ name: z.string().min(1), labels: phrases([]) })).default([
    { name: 'Tier 1', labels: ['tier 1', 'tier 0', 'gold', 'mission critical', 'business critical'] },
    { name: 'Tier 2', labels: ['tier 2', 'silver'] },
    { name: 'Tier 3', labels: ['tier 3', 'bronze'] },
  ]),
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
