import { compareText, groupBy, pick, unique } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { weightOf } from '@/engine/base/severity';
import { squash } from '@/engine/base/words';
import type { Catalog } from '@/engine/catalog/types';
import type { Finding } from '@/engine/findings/finding';
import { withExceptions } from '@/engine/policy/edit-exceptions';
import type { Exception } from '@/engine/policy/exception-policy';
import type { Policy } from '@/engine/policy/policy';
import { compareFindings, type ScanHistory, scanUnder } from '@/engine/scan/policy-effect';
import { type Cause, MIN_DISMISSALS, sharedCauses } from './causes';
import { type ApprovedFinding, coversAsset, coversColumn, coversFinding, forcedIn, mayHide } from './covers';

/** Each is a whole scan. */
const MAX_TRIALS = 10;
/** How many other findings may go for each dismissed one, where the dismissals all give one reason. */
const OTHERS_FOR_ONE_REASON = 3;
/** A place that holds nearly every dataset explains nothing. */
const MAX_SHARE_OF_DATASETS = 0.8;
/** A few findings fall in any large part of a catalog by chance, so such a part needs many dismissals. */
const LARGE_SHARE_OF_DATASETS = 0.1;
const DATASETS_FOR_ONE_DISMISSAL = 10;

export interface Decisions extends ScanHistory {
  policy: Policy;
  /** The reason for each dismissal that holds and has no expiry, by its finding's id. */
  dismissals: ReadonlyMap<string, string>;
  approved: readonly ApprovedFinding[];
  /** The keys of declined suggestions, and the ids of the findings that those were made from. */
  declined: ReadonlySet<string>;
}

export interface Suggestion extends Pick<Cause, 'key' | 'detector' | 'phrase'> {
  /** Of the edit and all that it hides, so that nobody accepts more than they saw. */
  digest: string;
  exceptions: Exception[];
  dismissed: (Pick<Finding, 'id' | 'title' | 'severity'> & { reason: string })[];
  /** How many other findings it would hide, wholly or in part. */
  others: number;
}

/** The narrowest exceptions that would have spared people their dismissals. Each is proven by a scan. */
export function suggestExceptions(
  { catalog }: { catalog: Catalog },
  { policy, dismissals, approved, declined, ...history }: Decisions,
): Suggestion[] {
  const findingsUnder = (added: Exception[]): Finding[] => {
    const edited = { ...policy, exceptions: withExceptions(policy.exceptions, added) };
    const { findings, setAside } = scanUnder(catalog, edited, history);
    return [...findings, ...setAside.flatMap(({ cause, finding }) => (cause === 'dismissal' ? finding : []))];
  };
  const reasonOf = ({ id }: Finding): string => dismissals.get(id) ?? '';
  const isUndismissed = ({ id }: Finding): boolean => !dismissals.has(id);
  const approvedIds = new Set(approved.map(({ id }) => id));

  const wanted = [...approved, ...forcedIn(catalog, policy)];

  const reported = findingsUnder([]);
  const unexplained = new Set(
    reported.filter(
      ({ id, aliasIds }) => dismissals.has(id) && ![id, ...aliasIds].some((one) => declined.has(one)),
    ),
  );
  const isUnexplained = (finding: Finding): boolean => unexplained.has(finding);
  const candidates = sharedCauses([...unexplained])
    .filter((cause) => !declined.has(cause.key))
    .map((cause) => {
      const covered = reported.filter((finding) => coversFinding(catalog, cause, finding));
      return { cause, covered, support: covered.filter(isUnexplained).length, size: sizeOf(catalog, cause) };
    })
    .filter(({ cause, support }) => !isSweeping(catalog, cause, support))
    .sort(
      (a, b) =>
        b.support - a.support ||
        a.size - b.size ||
        wildcardsIn(a.cause) - wildcardsIn(b.cause) ||
        b.cause.asset.length - a.cause.asset.length ||
        compareText(a.cause.key, b.cause.key),
    );

  const suggestions: Suggestion[] = [];
  let trials = 0;
  for (const { cause, covered } of candidates) {
    const expected = covered.filter(isUnexplained);
    if (!isConvincing(expected, covered.filter(isUndismissed), reasonOf) || mayHide(catalog, cause, wanted))
      continue;
    if (++trials > MAX_TRIALS) break;

    const exceptions = exceptionsFor(cause, commonestOf(expected.map(reasonOf)));
    const { added, removed, changed } = compareFindings(reported, findingsUnder(exceptions));
    const touchedIds = new Set([...removed, ...changed].map(({ id }) => id));
    const touched = reported.filter(({ id }) => touchedIds.has(id));
    const [spared, others] = [removed.filter(isUnexplained), touched.filter(isUndismissed)];
    if (
      added.length > 0 ||
      touched.some(({ id }) => approvedIds.has(id)) ||
      !isConvincing(spared, others, reasonOf)
    )
      continue;

    for (const finding of spared) unexplained.delete(finding);
    suggestions.push({
      ...pick(cause, ['key', 'detector', 'phrase']),
      digest: digestOf(JSON.stringify([cause, [...touchedIds].sort()])),
      exceptions,
      dismissed: spared.map((one) => ({ ...pick(one, ['id', 'title', 'severity']), reason: reasonOf(one) })),
      others: others.length,
    });
  }
  return suggestions;
}

/** A few dismissals among many findings may be chance, and mild ones say nothing about a severe one. */
function isConvincing(
  dismissed: readonly Finding[],
  others: readonly Finding[],
  reasonOf: (finding: Finding) => string,
): boolean {
  const hasOneReason = unique(dismissed.map(reasonOf).map(squash)).length === 1;
  const worst = Math.max(...unique(dismissed.map(({ severity }) => weightOf(severity))));
  return (
    dismissed.length >= MIN_DISMISSALS &&
    others.length <= dismissed.length * (hasOneReason ? OTHERS_FOR_ONE_REASON : 1) &&
    others.every(({ severity }) => weightOf(severity) <= worst)
  );
}

function isSweeping(catalog: Catalog, cause: Cause, dismissals: number): boolean {
  if (cause.columns.length > 0 || wildcardsIn(cause) === 0) return false;
  const datasets = catalog.assets.filter(({ kind, presence }) => kind === 'dataset' && presence === 'live');
  const covered = datasets.filter(({ urn }) => coversAsset(catalog, cause, urn));
  const share = covered.length / datasets.length;
  return (
    share > MAX_SHARE_OF_DATASETS ||
    (share > LARGE_SHARE_OF_DATASETS && covered.length > dismissals * DATASETS_FOR_ONE_DISMISSAL)
  );
}

/** How many assets and columns the detector would stop judging. */
function sizeOf(catalog: Catalog, cause: Cause): number {
  return catalog.assets
    .filter(({ urn }) => coversAsset(catalog, cause, urn))
    .map(({ columns }) =>
      cause.columns.length === 0
        ? columns.length + 1
        : columns.filter(({ name }) => coversColumn(cause, name)).length,
    )
    .reduce((sum, size) => sum + size, 0);
}

function wildcardsIn({ asset, columns }: Cause): number {
  return [asset, ...columns].join('').split('*').length - 1;
}

function exceptionsFor({ detector, asset, columns }: Cause, reason: string): Exception[] {
  const whole: Exception = { action: 'suppress', detector, asset, reason };
  return columns.length === 0 ? [whole] : columns.map((column) => ({ ...whole, column }));
}

function commonestOf(reasons: readonly string[]): string {
  return [...groupBy(reasons, squash).values()].sort((a, b) => b.length - a.length)[0]?.[0] ?? '';
}
