import { LineamentError } from '@/engine/base/errors';
import type { Risk } from '@/engine/risk/measure';
import type { Keeping } from '@/engine/risk/warehouse/bundle/kept-columns';
import type { CombinationCounter } from '@/engine/risk/warehouse/combinations';
import { type Comparison, compareFixes, type TableFix } from '@/engine/risk/warehouse/compare-fixes';
import { describeComparison, describeOutdated } from '@/engine/risk/warehouse/describe-fix';
import { type Subject, subjectOf } from '@/engine/risk/warehouse/question';
import { recordAudit } from '@/server/core/audit/record-audit';
import type { Caller } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import { type MeasurementView, viewOf } from '@/server/core/findings/stored-measurement';
import { asJson, storable } from '@/server/platform/db/storable';
import { withChecker } from '@/server/sources/sql/sql-checker';
import { type CheckedBundle, checkedBundle } from './checked-bundle';
import { settingOf, type TableSetting, withWarehouse } from './measure-table';

interface OfMeasurement {
  catalogId: string;
  measurementId: number;
}

async function load(
  caller: Caller,
  { catalogId, measurementId }: OfMeasurement,
): Promise<{ setting: TableSetting; view: MeasurementView; subject: Subject; before: Risk }> {
  const row = await caller.db.measurement.findFirst({ where: { id: measurementId, catalogId } });
  if (!row) throw new LineamentError('not-found', 'This catalog has no such measurement.');
  const setting = await settingOf(caller, { catalogId, urn: row.asset });
  const view = viewOf(row, setting.policy);
  if (!view.risk) throw new LineamentError('bad-input', 'Measure the table first.');
  if (view.risk.verdict === 'clear')
    throw new LineamentError('bad-input', 'This measurement is clear, so it needs no fix.');
  return { setting, view, subject: subjectOf(setting.table, view.question), before: view.risk };
}

/** Searches the warehouse for the cheapest fixes, and keeps them with the measurement. */
export async function compareTableFixes(
  caller: Caller,
  reference: OfMeasurement,
  signal?: AbortSignal,
): Promise<void> {
  const { setting, subject } = await load(caller, reference);
  const queries: string[] = [];
  const outcome = await withWarehouse(caller, setting, signal, (warehouse) => {
    const count: CombinationCounter = (query) => {
      queries.push(query.sql);
      return warehouse.countCombinations(subject, query);
    };
    return compareFixes(subject, count, setting.policy);
  }).catch((error: unknown) => (error instanceof LineamentError ? error : Promise.reject(error)));

  const hasFailed = outcome instanceof LineamentError;
  await caller.db.$transaction(async (tx) => {
    await lockCatalog(tx, reference.catalogId);
    if (!hasFailed) {
      const data = { comparison: asJson(outcome), chosen: outcome.fixes.length > 0 ? 0 : null };
      await tx.measurement.update({ where: { id: reference.measurementId }, data });
    }
    await recordAudit(tx, reference.catalogId, caller.actor, [
      {
        action: hasFailed ? 'unmeasured' : 'measured',
        summary: storable(`Fixes for ${subject.table.title}`),
        reason: storable(hasFailed ? outcome.message : describeComparison(outcome)),
        receipt: { queries },
      },
    ]);
  });
  if (hasFailed) throw outcome;
}

/** The chosen fix is the one whose files are shown, and that an approval records. */
export async function chooseFix(
  caller: Caller,
  { index, ...reference }: OfMeasurement & { index: number },
): Promise<void> {
  const { view } = await load(caller, reference);
  requireFix(view, index);
  await caller.db.measurement.update({ where: { id: view.id }, data: { chosen: index } });
}

export async function getBundle(
  caller: Caller,
  { index, keep, confirmed, ...reference }: OfMeasurement & Keeping & { index: number },
): Promise<CheckedBundle> {
  const { setting, view, subject, before } = await load(caller, reference);
  const { fix, target } = requireFix(view, index);
  return withChecker((checker) =>
    checkedBundle(checker, {
      subject,
      before,
      fix,
      target,
      policy: setting.policy,
      keep,
      confirmed,
    }),
  );
}

function requireFix(
  { comparison, outdatedTarget }: MeasurementView,
  index: number,
): { fix: TableFix; target: Comparison['target'] } {
  if (outdatedTarget) throw new LineamentError('conflict', describeOutdated(outdatedTarget));
  const fix = comparison?.fixes[index];
  if (!fix) throw new LineamentError('not-found', 'There is no such fix.');
  return { fix, target: comparison.target };
}
