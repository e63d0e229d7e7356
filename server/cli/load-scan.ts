import { type Roster, rosterOf } from '@/engine/findings/roster';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import { createViewContext, type ViewContext } from '@/engine/reports/views/view-context';
import { type ScanResult, scan } from '@/engine/scan/scan';
import { assemble, choosePolicy, loadCatalog, loadStore } from './load';
import { loadPolicy } from './load-policy';

export interface ScanSource {
  from: string[];
  baseline?: string[];
  now?: Date;
  policy?: string;
}

export interface LoadedScan {
  context: ViewContext;
  result: ScanResult;
  roster: Roster;
  /** How many records could not be read. */
  malformed: number;
}

export async function loadScan(options: ScanSource): Promise<LoadedScan> {
  const given = await loadPolicy(options.policy);
  const { store, malformed } = await loadStore(options.from, { withHistory: !options.baseline });
  const policy = choosePolicy(options, given, takeStoredPolicy(store));
  const catalog = await assemble(store);
  const baseline = options.baseline && (await loadCatalog(options.baseline)).catalog;
  const result = scan({ catalog, policy, baseline, now: options.now?.getTime() });
  return {
    context: createViewContext(catalog, policy),
    result,
    roster: rosterOf(store),
    malformed: malformed.count,
  };
}
