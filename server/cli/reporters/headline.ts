import { count } from '@/engine/base/prose';
import { countBySeverity, SEVERITIES } from '@/engine/base/severity';
import type { ScanReport } from '@/engine/reports/scan-report';

export function headlineOf({ catalog, findings, notChecked }: ScanReport): string {
  const scope = `${count(catalog.datasets, 'dataset')} with ${count(catalog.columns, 'column')}`;
  if (findings.length === 0)
    return `No findings in ${scope}${notChecked.length > 0 ? ', but some of it was not checked' : ''}.`;
  const counts = countBySeverity(findings);
  const split = SEVERITIES.filter((severity) => counts[severity] > 0).map(
    (severity) => `${counts[severity]} ${severity}`,
  );
  return `${count(findings.length, 'finding')} (${split.join(', ')}) in ${scope}.`;
}
