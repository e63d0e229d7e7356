import { printable } from '@/engine/base/untrusted-text';
import { indexByUrn } from '@/engine/catalog/place-name';
import { proofLines } from '@/engine/findings/proof-lines';
import { describeRank } from '@/engine/findings/rank';
import type { ScanReport } from '@/engine/reports/scan-report';
import { headlineOf } from './headline';
import { ruleLines } from './rules-text';

const INDENT = ' '.repeat(10);

export function scanText(report: ScanReport): string[] {
  const assets = indexByUrn(report.assets);
  const lines = [
    headlineOf(report),
    ...report.findings.flatMap((finding) => [
      '',
      `${finding.severity.toUpperCase().padEnd(INDENT.length)}${finding.title}`,
      ...[
        finding.summary,
        ...proofLines(finding, assets).map((line) => `  ${line}`),
        [finding.detector, finding.id, ...describeRank(finding.rank)].join(' · '),
      ].map((line) => INDENT + line),
    ]),
    ...ruleLines(report.rules),
    ...(report.setAside.length > 0 ? ['', 'Set aside by the policy'] : []),
    ...report.setAside.map(({ title, reason }) => `  ${title}: ${reason}`),
    ...(report.notChecked.length > 0 ? ['', 'Not checked'] : []),
    ...report.notChecked.map(({ detector, reason }) => `  ${detector}: ${reason}`),
  ];
  return lines.map((line) => `${printable(line)}\n`);
}
