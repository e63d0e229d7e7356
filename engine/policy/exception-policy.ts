import * as z from 'zod';
import { SEVERITIES } from '@/engine/base/severity';

export const reason = z.string('Give a reason.').trim().min(1, 'Give a reason.').max(2000);
export const name = z.string().trim().min(1).max(4000);
export const until = z.union(
  [z.iso.datetime({ offset: true }), z.iso.date()],
  'Give a date, such as 2027-01-31.',
);

/** Overrules one detector for an asset, one of its columns, or a pair of tables. */
export const exceptionSchema = z
  .strictObject({
    action: z.enum(['suppress', 'force']),
    detector: name,
    /** A URN, or a name that only one asset has. To suppress, this and `column` may hold `*`. */
    asset: name,
    column: name.optional(),
    /** The other table of a pair of duplicates. */
    other: name.optional(),
    reason,
    by: name.optional(),
    until: until.optional(),
  })
  .refine(
    ({ column, other }) => column === undefined || other === undefined,
    'Give a column or a pair, not both.',
  );

/** It lapses when the finding is worse than `severity` and `extent` say that it was. */
export const dismissalSchema = z.strictObject({
  id: name,
  /** For whoever reads the file. */
  title: z.string().optional(),
  reason,
  by: name.optional(),
  until: until.optional(),
  severity: z.enum(SEVERITIES).optional(),
  /** The version of the scale that `severity` is on. */
  scale: z.int().positive().optional(),
  extent: z.array(z.string()).optional(),
});

export type Exception = z.output<typeof exceptionSchema>;
export type PolicyDismissal = z.output<typeof dismissalSchema>;

/** A plain date lasts through that day, in UTC. */
export function endOf({ until: end }: { until?: string }): number {
  return end === undefined ? Infinity : Date.parse(end.includes('T') ? end : `${end}T23:59:59.999Z`);
}

export function isInForce(terms: { until?: string }, now: number): boolean {
  return endOf(terms) >= now;
}
