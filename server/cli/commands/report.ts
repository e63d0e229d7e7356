import { LineamentError } from '@/engine/base/errors';
import { listOf } from '@/engine/base/prose';
import { type PeriodRequest, resolvePeriod } from '@/engine/reports/period/period';
import { jsonOfReport } from '@/engine/reports/period/report-json';
import { reportWorkbook } from '@/engine/reports/period/report-workbook';
import { readRemovedReport, readReport } from '@/server/core/report/read-report';
import { checkDestination, saveFile } from '@/server/measure/save-file';
import type { Db } from '@/server/platform/db/database';
import { readConsoleData } from '@/server/platform/db/read-console-data';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { reportText } from '../reporters/report-text';
import { storeOfProcess } from '../store';
import { warn } from '../terminal';

interface ReportOptions extends PeriodRequest {
  catalog: string;
  out?: string;
  format: 'text' | 'json' | 'xlsx';
}

export async function runReport({ catalog, format, out, ...period }: ReportOptions): Promise<Outcome> {
  if (out !== undefined) await checkDestination(out, []);
  else if (format === 'xlsx')
    throw new LineamentError('bad-input', 'A workbook needs a file. Give --out report.xlsx.');
  // Opening the data can take a while, so a mistyped period is refused first.
  resolvePeriod(period, new Date());
  const report = await readConsoleData(storeOfProcess(), async (db) => {
    const removed = await db.removedCatalog.findUnique({ where: { id: catalog } });
    if (removed) return readRemovedReport({ db }, removed, period);
    await requireKnown(db, catalog);
    return readReport({ db }, { ...period, catalogId: catalog });
  });
  const output = format === 'json' ? jsonReport(jsonOfReport(report)) : reportText(report.summary);
  if (out === undefined) return { output, exitCode: EXIT.ok };
  await saveFile(out, format === 'xlsx' ? [await reportWorkbook(report)] : [...output]);
  warn(`Wrote ${out}.`);
  return { output: [], exitCode: EXIT.ok };
}

async function requireKnown(db: Db, catalogId: string): Promise<void> {
  const catalogs = await db.catalog.findMany({
    select: { id: true, name: true },
    orderBy: { createdAt: 'asc' },
  });
  if (catalogs.some(({ id }) => id === catalogId)) return;
  const removed = await db.removedCatalog.findMany({ orderBy: { removedAt: 'desc' } });
  const known =
    listOf(
      [
        ...catalogs.map(({ id, name }) => `${id} (${name})`),
        ...removed.map(({ id, name }) => `${id} (${name}, removed)`),
      ],
      20,
    ) || 'none';
  throw new LineamentError('not-found', `No catalog has the id ${catalogId}. This console has ${known}.`);
}
