import { LineamentError } from '@/engine/base/errors';
import { isAtLeast, type Severity } from '@/engine/base/severity';
import { resolveAsset } from '@/engine/catalog/graph/resolve-asset';
import { indexByUrn } from '@/engine/catalog/place-name';
import { DETECTORS } from '@/engine/detectors';
import { SCALE } from '@/engine/findings/scale';
import { findingsCsv } from '@/engine/reports/findings-csv';
import { type ScanReport, scanReport } from '@/engine/reports/scan-report';
import { RULE_DETECTOR } from '@/engine/rules/rule-status';
import { POLICY, type ScanResult, scan, severitiesOf } from '@/engine/scan/scan';
import { loadCatalog, loadCatalogAndPolicy } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { tuneForOneScan } from '../quick-start';
import { jsonReport } from '../reporters/json';
import { scanMarkdown } from '../reporters/scan-markdown';
import { scanText } from '../reporters/scan-text';
import { warn } from '../terminal';

export interface ScanOptions {
  from: string[];
  baseline?: string[];
  asset?: string;
  detector?: string[];
  policy?: string;
  now?: Date;
  failOn?: Severity;
  format: keyof typeof REPORTERS;
}

const REPORTERS = { text: scanText, json: jsonReport, markdown: scanMarkdown, csv: scanCsv };

export async function runScan(options: ScanOptions): Promise<Outcome> {
  tuneForOneScan();
  const wanted = options.detector && detectorsNamed(options.detector);
  const { catalog, malformed, policy } = await loadCatalogAndPolicy(options, {
    isLineageOnly: true,
    withHistory: !options.baseline,
  });
  const baseline = options.baseline && (await loadCatalog(options.baseline, { isLineageOnly: true })).catalog;
  const only = options.asset === undefined ? undefined : resolveAsset(catalog, options.asset);

  const now = options.now?.getTime();
  // The baseline shows whether a finding that was dismissed on an earlier scale has truly risen.
  const isUnscaled = policy.dismissals.some(({ severity, scale }) => severity && scale !== SCALE);
  const firstSeverities =
    baseline && isUnscaled ? severitiesOf(scan({ catalog: baseline, policy, now })) : undefined;
  const result = scan({ catalog, policy, baseline, now, firstSeverities });
  const report = {
    scannedAt: (options.now ?? new Date()).toISOString(),
    malformed,
    ...scanReport(catalog, wanted ? narrowed(result, wanted) : result, only),
  };
  const { failOn } = options;
  const hasFailed = failOn && report.findings.some(({ severity }) => isAtLeast(severity, failOn));
  return { output: REPORTERS[options.format](report), exitCode: hasFailed ? EXIT.gateFailed : EXIT.ok };
}

function detectorsNamed(lists: readonly string[]): Set<string> {
  const names = lists.flatMap((list) => list.split(',')).map((name) => name.trim());
  const known = DETECTORS.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return new Set(names);
  throw new LineamentError('bad-input', `No detector is called "${unknown}". They are ${known.join(', ')}.`);
}

/** Every detector still runs, since one may leave a root cause to another. */
function narrowed(result: ScanResult, wanted: ReadonlySet<string>): ScanResult {
  return {
    ...result,
    findings: result.findings.filter(({ detector }) => wanted.has(detector)),
    setAside: result.setAside.filter(({ finding }) => wanted.has(finding.detector)),
    notChecked: result.notChecked.filter(({ detector }) => wanted.has(detector) || detector === POLICY),
    rules: wanted.has(RULE_DETECTOR) ? result.rules : [],
  };
}

function scanCsv(report: ScanReport): string[] {
  // A table of findings has no place for these, and they must not pass for clean.
  for (const { detector, reason } of report.notChecked) warn(`Not checked by ${detector}: ${reason}`);
  const assets = indexByUrn(report.assets);
  return [findingsCsv(report.findings.map((finding) => ({ finding, status: 'open', assets })))];
}
