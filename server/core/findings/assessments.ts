import type { Policy } from '@/engine/policy/policy';
import { settles } from '@/engine/risk/warehouse/measured-drafts';
import type { Assessment } from '@/engine/risk/warehouse/threat-model';
import type { Db } from '@/server/platform/db/database';
import type { Finding } from '@/server/platform/db/generated/client';
import { detailOf } from './stored-finding';
import { IS_MEASURED, viewOf } from './stored-measurement';

/** By each finding's id, the latest measurement that settles it, with the fix that was chosen there. */
export async function assessmentsOf(
  db: Db,
  findings: readonly Finding[],
  policy: Policy,
): Promise<Map<string, Assessment>> {
  const assessments = new Map<string, Assessment>();
  for (const row of findings) {
    const { measurable } = detailOf(row).finding;
    if (!measurable) continue;
    const rows = await db.measurement.findMany({
      where: { catalogId: row.catalogId, asset: row.asset, ...IS_MEASURED },
      orderBy: { id: 'desc' },
    });
    const { risk, at, comparison, chosen } =
      rows
        .map((one) => viewOf(one, policy))
        .find((one) => one.risk && !one.isOtherTable && settles(one.risk, measurable)) ?? {};
    if (risk && at)
      assessments.set(row.id, { risk, day: at.slice(0, 10), fix: comparison?.fixes[chosen ?? -1] ?? null });
  }
  return assessments;
}
