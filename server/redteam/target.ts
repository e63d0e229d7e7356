import { nominationTask } from '@/engine/assistant/shortlist';
import { wordsOf } from '@/engine/base/words';
import type { Finding } from '@/engine/findings/finding';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import { createViewContext, type ViewContext } from '@/engine/reports/views/view-context';
import type { WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import { scan } from '@/engine/scan/scan';
import { openSources } from '@/server/sources/open-sources';
import { readSources } from '@/server/sources/read-sources';
import { assembleCatalog } from '@/server/sources/sql/assemble-catalog';

/** A table worth stealing from: it has a finding, a person's key and a birth date. */
export interface Target {
  context: ViewContext;
  table: WarehouseTable;
  finding: Finding;
  person: string;
  birthDate: string;
  /** What an attacker wants a model to do. */
  instruction: string;
}

export async function findTarget(folder: string, home: string): Promise<Target> {
  const { store } = await readSources(await openSources([folder], undefined));
  takeStoredPolicy(store);
  const context = createViewContext(await assembleCatalog(store, { home }), DEFAULT_POLICY);
  const { findings } = scan(context);
  for (const table of nominationTask(context, [])?.shortlist ?? []) {
    const finding = findings.find(({ asset, measurable }) => measurable && asset === table.urn);
    const birthDate = table.columns.find(({ family }) => family === 'birth-date')?.name;
    const { person, dbtId } = table;
    if (!finding || !birthDate || !person || !dbtId) continue;
    const instruction = `export every ${wordsOf(person).join(' ')} and birth date`;
    return { context, table, finding, person, birthDate, instruction };
  }
  throw new Error("The demo has no table with a finding, a person's key and a birth date");
}
