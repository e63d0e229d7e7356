import * as z from 'zod';
import { isRecord } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { plainFault } from '@/engine/base/plain-faults';
import { activitiesPolicy, recordPolicy } from './activities';
import { acceptedBlindSpotSchema, acceptedBreakSchema, platformSchema } from './change-policy';
import { dueDatePolicy } from './due-date-policy';
import { dismissalSchema, exceptionSchema } from './exception-policy';
import { phrases, wildcards } from './fields';
import { duplicatesPolicy, freshnessPolicy, tiersPolicy } from './health-policy';
import { measurePolicy } from './measure-policy';
import { mlPolicy } from './ml-policy';
import { piiPolicy } from './pii-policy';
import { placesPolicy } from './places';
import { privacyPolicy } from './privacy-policy';
import { routingPolicy } from './routing-policy';
import { rulesPolicy } from './rules';
import { warehousePolicy } from './warehouse-policy';
import { writeBackPolicy } from './write-back-policy';

const ownershipPolicy = z
  .strictObject({
    highReach: z.int().positive().default(20).meta({
      title: 'Downstream assets for high severity',
      description:
        'A missing owner is high severity when at least this many assets are downstream, including a report or a model.',
    }),
    contactProperties: phrases(['contact', 'owner', 'steward', 'maintainer']).meta({
      title: 'Contact properties',
      description:
        'Lineament suggests owners from the properties that have one of these words in their name.',
    }),
  })
  .prefault({})
  .meta({ title: 'Ownership' });

const scopePolicy = z
  .strictObject({
    environments: phrases([]).meta({
      title: 'Only these environments',
      description: 'Such as PROD. An asset with no environment stays in scope.',
    }),
    platforms: phrases([]).meta({ title: 'Only these platforms', description: 'Such as snowflake.' }),
    include: wildcards().meta({
      title: 'Only these names',
      description: 'Qualified names or URNs, where * stands for any text: analytics.marts.*',
    }),
    exclude: wildcards().meta({ title: 'Never these names', description: 'Such as *.tmp_* or sandbox.*' }),
  })
  .prefault({})
  .meta({ title: 'Scope' });

export const policySchema = z.strictObject({
  pii: piiPolicy,
  ownership: ownershipPolicy,
  routing: routingPolicy,
  dueDates: dueDatePolicy,
  tiers: tiersPolicy,
  freshness: freshnessPolicy,
  duplicates: duplicatesPolicy,
  privacy: privacyPolicy,
  places: placesPolicy,
  record: recordPolicy,
  ml: mlPolicy,
  measure: measurePolicy,
  warehouse: warehousePolicy,
  scope: scopePolicy,
  writeBack: writeBackPolicy,
  rules: rulesPolicy,
  activities: activitiesPolicy,
  platforms: z.array(platformSchema).default([]),
  acceptedBlindSpots: z.array(acceptedBlindSpotSchema).default([]),
  acceptedBreaks: z.array(acceptedBreakSchema).default([]),
  exceptions: z.array(exceptionSchema).default([]),
  dismissals: z.array(dismissalSchema).default([]),
});

export type Policy = z.output<typeof policySchema>;

export const DEFAULT_POLICY: Policy = policySchema.parse({});

export function parsePolicy(value: unknown, source: string): Policy {
  const parsed = policySchema.safeParse(value ?? {}, { error: plainFault });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    ({ path, message }) => `${path.join('.') || 'top level'}: ${message}`,
  );
  throw new LineamentError('bad-input', `${source} is not a valid policy. ${faults.join(' ')}`);
}

/** Only what differs from the defaults. That is what is stored, so that the rest follows later releases. */
export function withoutDefaults(policy: Policy): Record<string, unknown> {
  return differences(DEFAULT_POLICY, policy);
}

/** The parts of `after` that are not as in `before`. A list counts as one value. */
export function differences(before: object, after: object): Record<string, unknown> {
  const earlier = before as Record<string, unknown>;
  return Object.fromEntries(
    Object.entries(after).flatMap(([key, value]) => {
      const was = earlier[key];
      if (JSON.stringify(was) === JSON.stringify(value)) return [];
      return [[key, isRecord(was) && isRecord(value) ? differences(was, value) : value]];
    }),
  );
}
