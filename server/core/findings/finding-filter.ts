import * as z from 'zod';
import { DUE_FILTERS, type DueFilter, endOfDay, SOON_DAYS } from '@/engine/findings/due-dates';
import {
  type Facet,
  INBOX_STATUSES,
  type InboxStatus,
  NEEDS_ATTENTION,
  NO_VALUE,
} from '@/engine/findings/inbox';
import { Prisma } from '@/server/platform/db/generated/client';
import { text } from '@/server/platform/input';

const values = z.array(text(1000)).max(200).default([]);

export const findingFilterSchema = z.object({
  catalogId: text(100),
  search: text(500).default(''),
  status: z.array(z.enum(INBOX_STATUSES)).default([...NEEDS_ATTENTION]),
  severity: values,
  detector: values,
  platform: values,
  domain: values,
  environment: values,
  owner: values,
  /** Only findings that involve this asset. */
  asset: text(4000).nullish(),
  /** Only findings that are assigned to this person, or with NO_VALUE to nobody. */
  assignee: text(100).nullish(),
  due: z.enum(DUE_FILTERS).nullish(),
});

export type FindingFilter = z.output<typeof findingFilterSchema>;

export const IS_UNDECIDED = Prisma.sql`status IN ('open', 'regressed')`;

export const timestamp = (time: Date | null): Prisma.Sql =>
  Prisma.sql`${time?.toISOString() ?? null}::timestamptz`;

/** Only a finding that needs attention has a due date, so nothing else need be asked. */
export function dueCondition(due: DueFilter): Prisma.Sql {
  const now = Date.now();
  const today = timestamp(endOfDay(now));
  return due === 'overdue'
    ? Prisma.sql`"dueAt" < ${today}`
    : Prisma.sql`"dueAt" BETWEEN ${today} AND ${timestamp(endOfDay(now, SOON_DAYS))}`;
}

export const INBOX_STATUS = Prisma.sql`CASE WHEN accepted THEN 'backlog' ELSE status::text END`;

const orNone = (column: string): Prisma.Sql =>
  Prisma.sql`CASE WHEN cardinality(${Prisma.raw(column)}) = 0 THEN ARRAY[${NO_VALUE}::text] ELSE ${Prisma.raw(column)} END`;

/** Each facet as an array of text. */
export const FACET_VALUES: Record<Facet, Prisma.Sql> = {
  severity: Prisma.sql`ARRAY[severity::text]`,
  detector: Prisma.sql`ARRAY[detector]`,
  platform: orNone('platforms'),
  domain: orNone('domains'),
  environment: orNone('environments'),
  owner: orNone('owners'),
};

/** What to count in, with how many findings each row stands for. The tally serves unless a filter looks inside them. */
export function countedRowsOf({ search, asset }: FindingFilter): { rows: Prisma.Sql; amount: Prisma.Sql } {
  return search.trim() || asset
    ? { rows: Prisma.sql`"Finding"`, amount: Prisma.sql`count(*)::int` }
    : { rows: Prisma.sql`"FindingTally"`, amount: Prisma.sql`sum(amount)::int` };
}

/** The stretches of the inbox's index that hold these statuses. Each is in order of urgency. */
export function stretchesOf(statuses: readonly InboxStatus[]): Prisma.Sql[] {
  const stretch = (status: string, accepted: boolean): Prisma.Sql =>
    Prisma.sql`status = ${Prisma.raw(`'${status}'`)} AND accepted = ${Prisma.raw(String(accepted))}`;
  return INBOX_STATUSES.filter((shelf) => statuses.length === 0 || statuses.includes(shelf)).flatMap(
    (shelf) =>
      shelf === 'backlog' ? [stretch('open', true), stretch('regressed', true)] : [stretch(shelf, false)],
  );
}

const assignedTo = (id: string): Prisma.Sql =>
  id === NO_VALUE ? Prisma.sql`"assigneeId" IS NULL` : Prisma.sql`"assigneeId" = ${id}`;

export function whereOf(filter: FindingFilter): Prisma.Sql {
  const facets = Object.entries(FACET_VALUES).flatMap(([facet, column]) => {
    const wanted = filter[facet as Facet];
    return wanted.length > 0 ? [Prisma.sql`${column} && ${wanted}::text[]`] : [];
  });
  const terms = filter.search.toLowerCase().split(/\s+/).filter(Boolean);
  return Prisma.join(
    [
      Prisma.sql`"catalogId" = ${filter.catalogId}`,
      ...(filter.status.length > 0 ? [Prisma.sql`${INBOX_STATUS} = ANY(${filter.status}::text[])`] : []),
      ...(filter.asset ? [Prisma.sql`assets @> ARRAY[${filter.asset}::text]`] : []),
      ...(filter.assignee ? [assignedTo(filter.assignee)] : []),
      ...(filter.due ? [dueCondition(filter.due)] : []),
      ...facets,
      ...terms.map((term) => Prisma.sql`strpos("searchText", ${term}) > 0`),
    ],
    ' AND ',
  );
}
