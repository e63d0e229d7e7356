import { indexByUrn } from '@/engine/reports/place-name';
import type { ScanReport } from '@/engine/reports/scan-report';
import { printable } from '../terminal';
import { headlineOf } from './headline';
import { proofLines } from './proof-lines';

/** Catalog text stays text: no markup, HTML, link or mention of somebody. */
export function escapeMarkdown(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]|~#!$]/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/@|:(?=\/\/)|(?<=\bwww)(?=\.)/gi, '$&&#8203;')
    .replace(/^([-+]|\d+(?=[.)]))/, '&#8203;$1');
}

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
    ...(report.notChecked.length > 0 ? ['', '## Not checked', ''] : []),
    ...report.notChecked.map(({ detector, reason }) => `- \`${detector}\`: ${escapeMarkdown(reason)}`),
  ];
  return lines.map((line) => `${line}\n`);
}
