import { unique, uniqueBy } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import type { Severity } from '@/engine/base/severity';
import { printable } from '@/engine/base/untrusted-text';
import { placeKey } from '@/engine/catalog/place';
import type { Affected, Location } from '@/engine/change/review';
import type { CheckedChange, CheckReport } from '@/engine/check/check-report';
import { type Standing, standingOf } from '@/engine/check/describe-change';
import { DETECTORS } from '@/engine/detectors';

type Level = 'error' | 'warning' | 'note';

interface Result {
  ruleId: string;
  level: Level;
  text: string;
  location: Location | undefined;
  /** Equal across pushes, so that an alert keeps its place. */
  key: string;
  acceptedBecause?: string;
}

const CHANGE_RULES: Record<string, string> = {
  'breaking-change': 'A change breaks something downstream.',
  'broken-reader': 'This reads a column that the pull request changes.',
  'unjudged-change': 'Too little is visible to say what a change breaks.',
  'unjudged-rule': 'Too little is visible to say whether a change breaks a rule.',
  'changed-logic': 'An expression or a filter has changed.',
};
/** A change that breaks a rule is told by its finding. */
const BY_STATUS: Partial<Record<Standing, [string, Level]>> = {
  breaking: ['breaking-change', 'error'],
  accepted: ['breaking-change', 'note'],
  'cannot-tell': ['unjudged-change', 'warning'],
  'rule-unclear': ['unjudged-rule', 'warning'],
  listed: ['changed-logic', 'note'],
};
const BY_SEVERITY: Record<Severity, Level> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
};

/** SARIF 2.1.0. GitHub drops a result with no location, so one that has none is put at `fallback`. */
export function checkSarif(report: CheckReport, version: string, fallback: Location): object {
  const results: Result[] = [
    ...report.changes.flatMap(resultsOf),
    ...report.findings.map(({ detector, severity, summary, location, id }) => ({
      ...{ ruleId: detector, level: BY_SEVERITY[severity], text: summary, location, key: id },
    })),
  ];
  const rules = unique(results.map(({ ruleId }) => ruleId)).map((id) => ({
    id,
    shortDescription: {
      text: CHANGE_RULES[id] ?? DETECTORS.find(({ name }) => name === id)?.description ?? id,
    },
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Lineament', version, rules } },
        results: results.map(({ ruleId, level, text, location = fallback, key, acceptedBecause }) => ({
          ruleId,
          level,
          // In a SARIF message, square brackets make a link and braces a placeholder.
          message: {
            text: printable(text)
              .replace(/[\\[\]]/g, '\\$&')
              .replace(/[{}]/g, '$&$&'),
          },
          locations: [
            {
              physicalLocation: {
                artifactLocation: { uri: location.file.split('/').map(encodeURIComponent).join('/') },
                region: { startLine: location.line ?? 1 },
              },
            },
          ],
          partialFingerprints: { 'lineament/v1': digestOf(`${ruleId} ${key}`) },
          ...(acceptedBecause && { suppressions: [{ kind: 'external', justification: acceptedBecause }] }),
        })),
      },
    ],
  };
}

function resultsOf(change: CheckedChange): Result[] {
  const [ruleId, level] = BY_STATUS[standingOf(change)] ?? [];
  if (!ruleId || !level) return [];
  const { summary: text, location, acceptedBecause } = change;
  const isFault =
    change.kind === 'invalid-sql' ||
    (change.column === null && change.kind !== 'filter' && change.after !== undefined);
  const key = `${change.kind} ${placeKey(change)}${isFault ? ` ${change.after ?? text}` : ''}`;
  const isBlocking = ruleId === 'unjudged-change' || change.status === 'breaking';
  const readers = isBlocking && !isFault ? change.affected.filter((place) => place.location) : [];
  const idOf = ({ site, asset }: Affected): string => site?.id ?? asset;
  return [
    { ruleId, level, text, location, key, acceptedBecause },
    ...uniqueBy(readers, idOf).map(
      (reader): Result => ({
        ...{ ruleId: 'broken-reader', location: reader.location, key: `${key} ${idOf(reader)}` },
        level: reader.effect === 'unconfirmed' ? 'warning' : level,
        text: `${reader.reason} Cause: ${change.title}.`,
      }),
    ),
  ];
}
