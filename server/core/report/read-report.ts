import { LineamentError } from '@/engine/base/errors';
import { buildReport } from '@/engine/reports/period/build-report';
import { formatTimeIn, type PeriodRequest, resolvePeriod, stepsOf } from '@/engine/reports/period/period';
import type { PeriodReport, ReportLists, ReportSummary } from '@/engine/reports/period/period-report';
import { isAtStepEnd, type ListChoice, NO_LINES, selectLines } from '@/engine/reports/period/select-lines';
import type { Caller, InCatalog } from '@/server/core/caller';
import type { Db } from '@/server/platform/db/database';
import type { RemovedCatalog } from '@/server/platform/db/generated/client';
import { baselineTime, REPORT_ACTIONS, readTrail, type TrailReader } from './read-trail';

const KEPT_MS = 10 * 60_000;

export type ReportRequest = InCatalog & PeriodRequest;

export interface ListPage extends ReportLists {
  total: number;
  nextCursor: number | null;
}

/** The last report that was read. The past does not change, so its lists open without another replay. */
const lastReports = new WeakMap<Db, { report: PeriodReport; expiry: NodeJS.Timeout }>();

/** It writes nothing. */
export async function readReport(
  reader: TrailReader,
  { catalogId, ...request }: ReportRequest,
): Promise<PeriodReport> {
  const { db } = reader;
  // Entries carry the database's time, rounded. The lock waits for a scan that is being saved under an earlier one.
  const [row] = await db.$queryRaw<{ name: string; now: string }[]>`
    SELECT name, iso_time(now() + interval '1 millisecond') AS now FROM "Catalog" WHERE id = ${catalogId} FOR SHARE`;
  if (!row) throw new LineamentError('not-found', 'There is no such catalog. It may have been removed.');
  const period = resolvePeriod(request, new Date(row.now));
  const catalog = { id: catalogId, name: row.name };

  // Nothing is known of a time that is still to come.
  if (period.since === period.until) return buildReport({ catalog, period, baselineAt: null }, []);

  const last = lastReports.get(db);
  const kept = last?.report.summary;
  const isKept =
    kept?.catalog.id === catalogId &&
    (['since', 'until', 'timeZone'] as const).every((edge) => kept.period[edge] === period[edge]);
  if (last && isKept && !period.isRunning) return { ...last.report, summary: { ...kept, catalog, period } };

  const report = await replay(reader, { catalog, period });
  clearTimeout(lastReports.get(db)?.expiry);
  lastReports.set(db, { report, expiry: setTimeout(() => lastReports.delete(db), KEPT_MS).unref() });
  return report;
}

/** From the kept trail, up to the removal. That trail is for admins only, and this checks nobody's right to it. */
export async function readRemovedReport(
  reader: TrailReader,
  { id, name, removedAt }: RemovedCatalog,
  request: PeriodRequest,
): Promise<PeriodReport> {
  const catalog = { id, name, removedAt: removedAt.toISOString() };
  const period = { ...resolvePeriod(request, removedAt), isRunning: false };
  if (period.since !== period.until) return replay(reader, { catalog, period });
  const when = formatTimeIn(catalog.removedAt, period.timeZone);
  throw new LineamentError(
    'bad-input',
    `The catalog was removed on ${when}. Give a period that starts before then.`,
  );
}

async function replay(
  reader: TrailReader,
  { catalog, period }: Pick<ReportSummary, 'catalog' | 'period'>,
): Promise<PeriodReport> {
  return buildReport(
    { catalog, period, baselineAt: await baselineTime(reader.db, catalog.id) },
    readTrail(reader, { catalogId: catalog.id, actions: REPORT_ACTIONS, before: period.until }),
  );
}

export async function getReportSummary(caller: Caller, request: ReportRequest): Promise<ReportSummary> {
  return (await readReport(caller, request)).summary;
}

export async function listReportLines(
  caller: Caller,
  {
    choice,
    cursor,
    limit,
    ...request
  }: ReportRequest & { choice: ListChoice; cursor?: number | null; limit: number },
): Promise<ListPage> {
  const { findings, scans, columns, unchecked } = await readLines(caller, request, choice);
  const total = findings.length + scans.length + columns.length + unchecked.length;
  const [start, end] = [cursor ?? 0, (cursor ?? 0) + limit];
  return {
    total,
    findings: findings.slice(start, end),
    scans: scans.slice(start, end),
    columns: columns.slice(start, end),
    unchecked: unchecked.slice(start, end),
    nextCursor: end < total ? end : null,
  };
}

async function readLines(caller: Caller, request: ReportRequest, choice: ListChoice): Promise<ReportLists> {
  if (!isAtStepEnd(choice)) return selectLines(await readReport(caller, request), choice);
  const { starts } = stepsOf(resolvePeriod(request, new Date()));
  if (choice.step >= starts.length) return NO_LINES;
  const until = starts[choice.step + 1] ?? request.until;
  return selectLines(await readReport(caller, { ...request, until }), { ...choice, step: null });
}
