import { createSummarizer } from '@/engine/catalog/asset-summary';
import { lineageCoverage } from '@/engine/catalog/graph/lineage-coverage';
import type { Catalog } from '@/engine/catalog/types';
import { ownResults } from '@/engine/contracts/results';
import type { NotChecked } from '@/engine/findings/finding';
import type { Malformed } from '@/server/sources/read-sources';
import type { ScanSummary } from './scan-summary';

const MAX_EXAMPLES = 25;

export function summarizeScan(
  catalog: Catalog,
  malformed: Malformed,
  notChecked: readonly NotChecked[],
): ScanSummary {
  const summarize = createSummarizer(catalog);
  return {
    size: catalog.size,
    assets: catalog.assets.filter(({ presence }) => presence === 'live').length,
    coverage: lineageCoverage(catalog),
    malformed,
    contracts: ownResults(catalog),
    notChecked: notChecked.map(({ detector, reason, assets }) => ({
      detector,
      reason,
      count: assets.length,
      models: assets.filter((urn) => catalog.byUrn.get(urn)?.kind === 'model'),
      examples: assets
        .slice(0, MAX_EXAMPLES)
        .flatMap((urn) => catalog.byUrn.get(urn) ?? [])
        .map(summarize),
    })),
  };
}
