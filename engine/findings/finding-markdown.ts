import { count } from '@/engine/base/prose';
import { escapeMarkdown } from '@/engine/base/untrusted-text';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { placeName } from '@/engine/catalog/place-name';
import type { Finding } from './finding';
import { proofLines } from './proof-lines';

const MAX_LINES = 10;

/** The lines of a finding with its proof, for an incident or a document. */
export function findingMarkdown(finding: Finding, assets: ReadonlyMap<string, AssetSummary>): string[] {
  const { evidence } = finding;
  const more = evidence.length - MAX_LINES;
  const proof = [
    ...evidence.slice(0, MAX_LINES).map(({ place, text }) => `${placeName(place, assets)}: ${text}`),
    ...(more > 0 ? [`and ${count(more, 'more place')}`] : []),
    ...proofLines(finding, assets, MAX_LINES),
  ];
  return [
    escapeMarkdown(finding.summary),
    '',
    '**Proof**',
    '',
    ...proof.map((line) => `- ${escapeMarkdown(line)}`),
    '',
    `**To fix:** ${escapeMarkdown(finding.remedy)}`,
  ];
}
