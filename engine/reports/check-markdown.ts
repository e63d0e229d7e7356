import { count, formatNumber, listOf, truncate } from '@/engine/base/prose';
import { escapeMarkdown as plain } from '@/engine/base/untrusted-text';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { indexByUrn } from '@/engine/catalog/place-name';
import { type Coverage, describeLocation } from '@/engine/change/review';
import { describeTerm, namesOfAssets, percentOf } from '@/engine/change/wording';
import type { CheckedChange, CheckReport } from '@/engine/check/check-report';
import { alteredRules, headlineOf, type Standing, standingOf } from '@/engine/check/describe-change';
import { type AffectedRow, affectedRows, describeEffect, ownersOf } from './affected-list';
import { describeExposure } from './describe-exposure';
import { byReason } from './not-checked';
import { ruleMarkdown } from './rule-markdown';

/** GitHub refuses a comment of more than 65,536 characters, and the Action adds a line. */
const MAX_LENGTH = 60_000;
const MAX_ROWS = 25;
const MAX_BRIEF = 30;
const MAX_LOGIC_LENGTH = 300;

type Assets = ReadonlyMap<string, AssetSummary>;

/** The pull request's comment: the verdict, what stands in the way, and then the rest in brief. */
export function checkMarkdown(report: CheckReport): string {
  const assets = indexByUrn(report.assets);
  const having = (...statuses: Standing[]): CheckedChange[] =>
    statuses.flatMap((status) => report.changes.filter((change) => standingOf(change) === status));
  const details = having('breaking', 'cannot-tell').map((change) => changeSection(change, assets));
  const head = [`## Lineament: ${headlineOf(report).toLowerCase()}`, plain(report.summary)];
  const tail = [
    section(
      'Blind spots',
      [...report.coverage.blindSpots, ...report.coverage.doubts].map(
        ({ reason, remedy }) => `${plain(reason)} **${withCode(remedy)}**`,
      ),
    ),
    section(
      'Personal data in new places',
      report.exposed.map((exposure) => plain(describeExposure(exposure, assets))),
    ),
    section(
      'New findings',
      report.findings.map(
        ({ severity, title, summary, location }) =>
          `**${severity}** · ${plain(`${title}${location ? ` (${describeLocation(location)})` : ''}. ${summary}`)}`,
      ),
    ),
    section('Rules', [
      ...alteredRules(report).map(ruleMarkdown),
      ...having('breaks-rule', 'rule-unclear').map(({ summary }) => plain(summary)),
    ]),
    section(
      'Changed logic',
      having('listed').map((change) => [plain(change.summary), ...logicOf(change)].join('\n  ')),
    ),
    section('Accepted', [
      ...having('accepted').map(
        ({ summary, acceptedBecause = '' }) => `${plain(summary)} Accepted: ${plain(acceptedBecause)}`,
      ),
      ...report.coverage.accepted.map(({ reason, until, acceptedBecause }) =>
        plain(`${reason} Accepted until ${until}: ${acceptedBecause}`),
      ),
    ]),
    section(
      'Whom to tell',
      report.whomToTell.map(
        ({ owner, assets: urns }) =>
          `**${plain(owner ?? 'No owner')}**: ${plain(namesOfAssets(urns, assets))}`,
      ),
    ),
    folded(
      count(having('safe').length, 'safe change'),
      having('safe').map(({ summary }) => plain(summary)),
    ),
    folded(
      'Not checked',
      byReason(report.notChecked).map(
        ({ detectors, reason }) => `${detectors.join(', ')}: ${withCode(reason)}`,
      ),
    ),
    having('breaking', 'cannot-tell').length > 0 && coverageLine(report.coverage),
  ].filter((part) => typeof part === 'string');

  // The verdict always fits. Details take what room the brief parts leave, and at least half.
  const brief = fitting(tail, MAX_LENGTH / 2);
  const shown = fitting(details, MAX_LENGTH - [...head, ...brief].join('\n\n').length);
  const isCut = shown.length < details.length || brief.length < tail.length;
  const note = isCut ? ['This comment is too short for the rest. `--format json` has it all.'] : [];
  return `${[...head, ...shown, ...brief, ...note].join('\n\n')}\n`;
}

function changeSection(change: CheckedChange, assets: Assets): string {
  const line = (row: AffectedRow): string => {
    const [{ location, reason }] = row.places;
    const cells = [
      describeEffect(row) + (row.stage === 'first' ? ', first' : ''),
      row.title + (location ? ` (${describeLocation(location)})` : ''),
      listOf(row.parts),
      reason,
      listOf(ownersOf(row)),
    ];
    return `| ${cells.map((cell) => plain(truncate(cell, MAX_LOGIC_LENGTH))).join(' | ')} |`;
  };
  const affected = affectedRows(change.affected, assets);
  const table = [
    '| Effect | Where | What | Why | Owners |',
    '|---|---|---|---|---|',
    ...affected.slice(0, MAX_ROWS).map(line),
  ];
  return [
    `### ${plain(change.title)}`,
    plain(change.summary),
    logicOf(change).join('\n'),
    affected.length > 0 && table.join('\n'),
    affected.length > MAX_ROWS && `And ${formatNumber(affected.length - MAX_ROWS)} more.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function logicOf({ kind, before, after }: CheckedChange): string[] {
  if (kind !== 'expression' && kind !== 'filter') return [];
  const line = (label: string, text: string | undefined): string[] =>
    text ? [`- ${label}: <code>${plain(truncate(text, MAX_LOGIC_LENGTH))}</code>`] : [];
  return [...line('Was', before), ...line('Now', after)];
}

function coverageLine({ score, terms }: Coverage): string {
  return `<sub>Coverage ${percentOf(score)}: ${terms.map((term) => `${describeTerm(term)} (${percentOf(term.share)})`).join(' × ')}</sub>`;
}

/** Our own messages set commands between backticks. */
function withCode(text: string): string {
  return text
    .split(/(`[\w -]+`)/)
    .map((part, at) => (at % 2 === 1 ? part : plain(part)))
    .join('');
}

function bullets(items: readonly string[]): string {
  const more = items.length > MAX_BRIEF ? [`and ${formatNumber(items.length - MAX_BRIEF)} more`] : [];
  return [...items.slice(0, MAX_BRIEF), ...more].map((item) => `- ${item}`).join('\n');
}

function section(title: string, items: readonly string[]): string | false {
  return items.length > 0 && `### ${title}\n\n${bullets(items)}`;
}

function folded(title: string, items: readonly string[]): string | false {
  return items.length > 0 && `<details><summary>${title}</summary>\n\n${bullets(items)}\n\n</details>`;
}

function fitting(parts: readonly string[], room: number): string[] {
  let left = room;
  return parts.filter(({ length }) => {
    const fits = length + 2 <= left;
    if (fits) left -= length + 2;
    return fits;
  });
}
