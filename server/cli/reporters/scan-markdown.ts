import { escapeMarkdown } from '@/engine/base/untrusted-text';
import { indexByUrn } from '@/engine/catalog/place-name';
import { proofLines } from '@/engine/findings/proof-lines';
import { ruleMarkdown } from '@/engine/reports/rule-markdown';
import type { ScanReport } from '@/engine/reports/scan-report';
import { headlineOf } from './headline';

export function scanMarkdown(report: ScanReport): string[] {
  const assets = indexByUrn(report.assets);
  const lines = [
    '# Lineament scan',
    '',
    headlineOf(report),
    ...report.findings.flatMap((finding) => [
      '',
      `## ${escapeMarkdown(finding.title)}`,
      '',
      `**${finding.severity}** · \`${finding.detector}\` · \`${finding.id}\``,
      '',
      escapeMarkdown(finding.summary),
      '',
      ...proofLines(finding, assets).map((line) => `- ${escapeMarkdown(line)}`),
      `- **To fix:** ${escapeMarkdown(finding.remedy)}`,
    ]),
    ...(report.rules.length > 0 ? ['', '## Rules', ''] : []),
    ...report.rules.map((rule) => `- ${ruleMarkdown(rule)}`),
    ...(report.setAside.length > 0 ? ['', '## Set aside by the policy', ''] : []),
    ...report.setAside.map(({ title, reason }) => `- ${escapeMarkdown(`${title}: ${reason}`)}`),
    ...(report.notChecked.length > 0 ? ['', '## Not checked', ''] : []),
    ...report.notChecked.map(({ detector, reason }) => `- \`${detector}\`: ${escapeMarkdown(reason)}`),
  ];
  return lines.map((line) => `${line}\n`);
}
