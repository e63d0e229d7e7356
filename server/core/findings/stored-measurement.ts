import * as z from 'zod';
import { pick } from '@/engine/base/collections';
import type { Policy } from '@/engine/policy/policy';
import type { Risk } from '@/engine/risk/measure';
import { countRowSchema, questionSchema } from '@/engine/risk/schemas';
import { type Comparison, comparisonSchema, isForThresholds } from '@/engine/risk/warehouse/compare-fixes';
import type { TableMeasurement } from '@/engine/risk/warehouse/measured-drafts';
import { namesOtherTable, type Question } from '@/engine/risk/warehouse/question';
import { riskOf } from '@/engine/risk/warehouse/risk';
import type { Db } from '@/server/platform/db/database';
import { type Measurement, Prisma } from '@/server/platform/db/generated/client';
import { fromJson } from '@/server/platform/db/storable';

const SHOWN = ['id', 'actor', 'source', 'query', 'error'] as const;

export interface MeasurementView extends Pick<Measurement, (typeof SHOWN)[number]> {
  at: string;
  question: Question;
  /** It counted another table than the one that it was asked from, and so changes no finding. */
  isOtherTable: boolean;
  /** Null when it could not be measured, and then `error` says why. */
  risk: Risk | null;
  /** Null too when its fixes were found for other thresholds than the policy's. */
  comparison: Comparison | null;
  /** Those other thresholds. */
  outdatedTarget: Comparison['target'] | null;
  chosen: number | null;
}

const countsSchema = z.array(countRowSchema);

export function viewOf(row: Measurement, policy: Policy): MeasurementView {
  const question = fromJson(questionSchema, row.question);
  const counts = fromJson(countsSchema.nullable(), row.counts);
  const comparison = fromJson(comparisonSchema.nullable(), row.comparison);
  const isCurrent = comparison !== null && isForThresholds(comparison, policy.measure);
  return {
    ...pick(row, SHOWN),
    at: row.at.toISOString(),
    question,
    isOtherTable: namesOtherTable(question.table, row.asset),
    // From the counts each time, so that the verdict follows the policy's thresholds.
    risk: counts && riskOf({ ...question, counts }, policy.measure),
    comparison: isCurrent ? comparison : null,
    outdatedTarget: isCurrent ? null : (comparison?.target ?? null),
    chosen: isCurrent ? row.chosen : null,
  };
}

export const IS_MEASURED = { counts: { not: Prisma.DbNull } } satisfies Prisma.MeasurementWhereInput;

/** What a scan raises and lowers findings by. */
export async function measurementsOf(db: Db, catalogId: string): Promise<TableMeasurement[]> {
  const rows = await db.measurement.findMany({
    where: { catalogId, ...IS_MEASURED },
    select: { asset: true, at: true, question: true, counts: true },
  });
  return rows.map(({ asset, at, question, counts }) => ({
    ...fromJson(questionSchema, question),
    asset,
    at: at.getTime(),
    counts: fromJson(countsSchema, counts),
  }));
}
