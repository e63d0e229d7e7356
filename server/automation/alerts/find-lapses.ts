import { compareText, uniqueBy } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { endOfDay } from '@/engine/findings/due-dates';
import { describeException, describeSubject, subjectKey } from '@/engine/policy/edit-exceptions';
import { type Exception, endOf } from '@/engine/policy/exception-policy';
import type { Policy } from '@/engine/policy/policy';
import type { Facets } from '@/server/automation/webhooks/limits';
import { dismissalOf, headlineOf } from '@/server/core/findings/stored-finding';
import type { Lapse } from '@/server/core/outbox/notice';
import type { Db } from '@/server/platform/db/database';
import type { Prisma } from '@/server/platform/db/generated/client';

const WARNING_DAYS = 7;

/** A finding that returns when it ends, or as much as is known of one. */
type Concern = Partial<Facets & { assigneeId: string | null }>;

export interface ComingLapse {
  /** A new end date makes it another. */
  key: string;
  lapse: Lapse;
  concerns: Concern[];
}

interface Span {
  now: number;
  horizon: number;
}

const CONCERN = {
  severity: true,
  detector: true,
  owners: true,
  domains: true,
  root: true,
  assigneeId: true,
} as const;

/** What ends within a week, soonest first. The week ends with a day, so that a day's lapses are told together. */
export async function findLapses(
  db: Db,
  catalogId: string,
  policy: Policy,
  now: number,
): Promise<ComingLapse[]> {
  const span = { now, horizon: endOfDay(now, WARNING_DAYS).getTime() };
  const all = [
    ...(await lapsingDismissals(db, catalogId, span)),
    ...(await lapsingEntries(db, catalogId, policy, span)),
  ];
  return uniqueBy(all, ({ key }) => key).sort((a, b) => compareText(a.lapse.until, b.lapse.until));
}

function keyOf(kind: Lapse['kind'], subject: string, until: string): string {
  return digestOf(JSON.stringify([kind, subject, until])).slice(0, 24);
}

async function lapsingDismissals(db: Db, catalogId: string, { now, horizon }: Span): Promise<ComingLapse[]> {
  const rows = await db.finding.findMany({
    where: { catalogId, status: 'dismissed', dismissedUntil: { gt: new Date(now), lte: new Date(horizon) } },
    select: { id: true, headline: true, dismissal: true, dismissedUntil: true, ...CONCERN },
  });
  return rows.flatMap((row) => {
    const [dismissal, end] = [dismissalOf(row), row.dismissedUntil];
    // Whoever dismisses a finding for three days needs no warning that minute.
    if (!dismissal || !end || now < (Date.parse(dismissal.at) + end.getTime()) / 2) return [];
    const [{ reason, by }, until] = [dismissal, end.toISOString()];
    return {
      key: keyOf('dismissal', row.id, until),
      lapse: { kind: 'dismissal', title: headlineOf(row).title, reason, by, until, findingId: row.id },
      concerns: [row],
    };
  });
}

interface Entry extends Pick<Lapse, 'kind' | 'title'> {
  terms: { reason: string; by?: string; until?: string };
  subject: string;
  /** The stored findings that it sets aside or raises. */
  findings?: Prisma.FindingWhereInput;
  detector?: string;
}

async function lapsingEntries(db: Db, catalogId: string, policy: Policy, span: Span): Promise<ComingLapse[]> {
  const lapses: ComingLapse[] = [];
  for (const { kind, title, terms, subject, findings, detector } of entriesOf(policy)) {
    const end = endOf(terms);
    if (end <= span.now || end > span.horizon) continue;
    const until = new Date(end).toISOString();
    const rows = findings
      ? await db.finding.findMany({ where: { catalogId, ...findings }, select: CONCERN })
      : [];
    lapses.push({
      key: keyOf(kind, subject, until),
      lapse: { kind, title, reason: terms.reason, by: terms.by ?? null, until, findingId: null },
      concerns: rows.length > 0 ? rows : [{ detector }],
    });
  }
  return lapses;
}

/** Every part of the policy that can have an end date. */
function entriesOf({ exceptions, dismissals, acceptedBlindSpots, acceptedBreaks }: Policy): Entry[] {
  return [
    ...exceptions.map((terms): Entry => {
      const title = describeException(terms);
      const findings = findingsUnder(terms);
      return {
        kind: 'exception',
        title,
        terms,
        subject: subjectKey(terms),
        findings,
        detector: terms.detector,
      };
    }),
    ...dismissals.map((terms): Entry => {
      const { id, title = `The finding ${id}` } = terms;
      const findings = { OR: [{ id }, { aliasIds: { has: id } }] };
      return { kind: 'dismissal', title, terms, subject: id, findings };
    }),
    ...acceptedBlindSpots.map((terms): Entry => {
      const title = terms.asset ? describeSubject({ asset: terms.asset }) : `The platform ${terms.platform}`;
      return { kind: 'accepted-blind-spot', title, terms, subject: JSON.stringify([title, terms.only]) };
    }),
    ...acceptedBreaks.map((terms): Entry => {
      const title = `Changes to ${describeSubject(terms)}`;
      return { kind: 'accepted-break', title, terms, subject: title };
    }),
  ];
}

/** A finding that is set aside keeps its exception's reason, and the names of its assets. */
function findingsUnder({ detector, asset, reason }: Exception): Prisma.FindingWhereInput {
  return {
    detector,
    status: 'dismissed',
    dismissal: { path: ['reason'], equals: reason },
    OR: [{ assets: { has: asset } }, { searchText: { contains: asset.toLowerCase() } }],
  };
}
