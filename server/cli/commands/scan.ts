import { scan } from '@/engine/findings/scan';
import { isAtLeast, type Severity } from '@/engine/findings/severity';
import { resolveAsset } from '@/engine/graph/resolve-asset';
import { findingsCsv } from '@/engine/reports/findings-csv';
import { indexByUrn } from '@/engine/reports/place-name';
import { type ScanReport, scanReport } from '@/engine/reports/scan-report';
import { loadCatalog, loadCatalogAndPolicy } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { scanMarkdown } from '../reporters/scan-markdown';
import { scanText } from '../reporters/scan-text';
import { warn } from '../terminal';

export interface ScanOptions {
  from: string[];
  baseline?: string[];
  asset?: string;
  policy?: string;
  now?: Date;
  failOn?: Severity;
  format: keyof typeof REPORTERS;
}

const REPORTERS = { text: scanText, json: jsonReport, markdown: scanMarkdown, csv: scanCsv };

export async function runScan(options: ScanOptions): Promise<Outcome> {
  const { catalog, malformed, policy } = await loadCatalogAndPolicy(options);
  const baseline = options.baseline && (await loadCatalog(options.baseline)).catalog;
  const only = options.asset === undefined ? undefined : resolveAsset(catalog, options.asset);

  const report = {
    scannedAt: (options.now ?? new Date()).toISOString(),
    malformed,
    ...scanReport(catalog, scan({ catalog, policy, baseline, now: options.now?.getTime() }), only),
  };
  const { failOn } = options;
  const hasFailed = failOn && report.findings.some(({ severity }) => isAtLeast(severity, failOn));
  return { output: REPORTERS[options.format](report), exitCode: hasFailed ? EXIT.gateFailed : EXIT.ok };
}

function scanCsv(report: ScanReport): string[] {
  // A table of findings has no place for these, and they must not pass for clean.
  for (const { detector, reason } of report.notChecked) warn(`Not checked by ${detector}: ${reason}`);
  const assets = indexByUrn(report.assets);
  return [findingsCsv(report.findings.map((finding) => ({ finding, status: 'open', assets })))];
}
