import { pick } from '@/engine/base/collections';
import { type AssetSummary, createSummarizer } from '@/engine/catalog/asset-summary';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { assetsNamedBy, type Finding, type NotChecked } from '@/engine/findings/finding';
import type { SetAside } from '@/engine/findings/set-aside';
import { createShortener } from '@/engine/findings/shorten-findings';
import type { RuleStatus } from '@/engine/policy/rule-state';
import type { ScanResult } from '@/engine/scan/scan';

/** The JSON of `lineament scan`. Fields may be added, never renamed or removed. */
export interface ScanReport {
  catalog: Catalog['size'];
  findings: Finding[];
  setAside: (SetAside & Pick<Finding, 'id' | 'detector' | 'severity' | 'title'>)[];
  notChecked: NotChecked[];
  rules: RuleStatus[];
  assets: AssetSummary[];
}

/** With `only`, the report keeps the findings that name that asset anywhere. */
export function scanReport(catalog: Catalog, result: ScanResult, only?: Asset): ScanReport {
  const isWanted = (finding: Finding): boolean => !only || assetsNamedBy(finding).includes(only.urn);
  const findings = result.findings.filter(isWanted).map(createShortener());
  const setAside = result.setAside
    .filter(({ finding }) => isWanted(finding))
    .map(({ finding, ...why }) => ({ ...pick(finding, ['id', 'detector', 'severity', 'title']), ...why }));
  const { notChecked, rules } = result;
  const named = new Set([...findings.flatMap(assetsNamedBy), ...notChecked.flatMap(({ assets }) => assets)]);
  const assets = catalog.assets.filter(({ urn }) => named.has(urn)).map(createSummarizer(catalog));
  return { catalog: catalog.size, findings, setAside, notChecked, rules, assets };
}
