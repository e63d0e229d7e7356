import { isCalled } from '@/engine/catalog/column-references';
import { assetOf, type Place, placeKey, placeOf } from '@/engine/catalog/place';
import type { Asset } from '@/engine/catalog/types';
import { assetsOfGaps, listAffected, summarizeAssets, verdictOf, whomToTell } from '@/engine/change/assess';
import { acceptanceOf, coverageOf } from '@/engine/change/coverage';
import { firstHit, startAt } from '@/engine/change/impact/hit';
import type { Affected, Verdict } from '@/engine/change/review';
import { countPlaces, summarize } from '@/engine/change/wording';
import { assetsNamedBy } from '@/engine/findings/finding';
import { isInForce } from '@/engine/policy/exception-policy';
import type { Policy } from '@/engine/policy/policy';
import { indexByUrn } from '@/engine/reports/place-name';
import { unique, uniqueBy } from '@/engine/util/collections';
import { listOf } from '@/engine/util/prose';
import { type Build, Pairing } from './builds';
import type { CheckedChange, CheckReport, Location } from './check-report';
import { summarizeCheck, titleOf } from './describe-change';
import { findExposed } from './exposed';
import { type Difference, findChanges } from './find-changes';
import { damageOfSides } from './lost-lineage';
import { scanForNewFindings } from './new-findings';
import { type TracedChange, traceChanges } from './trace-changes';
import { findUncompared } from './uncompared';

export interface CheckInput {
  base: Build;
  head: Build;
  policy: Policy;
  now: number;
  /** Changed logic counts as a break. */
  isStrict: boolean;
  /** Where an asset of either build is written, at the first line that has one of the words. */
  locate(asset: Asset, words: readonly string[]): Location | undefined;
}

const VERDICTS: readonly Verdict[] = ['breaking', 'cannot-tell'];
const EFFECTS = ['hard-break', 'silent-break', 'unconfirmed'];
const WHY_HIDDEN = {
  schema: 'With no schema, a dropped column would not show.',
  'compiled-sql': 'The head has not compiled it, so a dropped column would not show.',
};

/** What a pull request changes, what that breaks, and which findings it introduces. */
export function checkBuilds(input: CheckInput): CheckReport {
  const { base, head, policy, now } = input;
  const pairing = new Pairing(base, head);
  const traced = traceChanges(
    pairing,
    findChanges(pairing),
    (asset, lacksSql) => acceptanceOf(policy, asset, now, lacksSql) !== undefined,
  );
  const changes = traced.map((change) => judge(change, pairing, input));
  const counts = ({ status }: CheckedChange): boolean =>
    status === 'safe' || VERDICTS.includes(status as Verdict);

  const worstFirst = changes
    .filter(counts)
    .flatMap((change) => change.affected.map(({ location, ...place }): Affected => place))
    .sort(
      (a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect) || Number(b.direct) - Number(a.direct),
    );
  const affected = uniqueBy(worstFirst, placeKey);
  const impacts = traced.flatMap(({ impact }, at) =>
    impact && counts(changes[at] as CheckedChange) ? impact : [],
  );

  const coverage = coverageOf(base.whole, policy, impacts, now, damageOfSides(pairing));
  const isDamaged = coverage.blindSpots.some(({ kind }) => kind === 'malformed-record');
  const statuses = [...changes.map(({ status }) => status), isDamaged ? 'cannot-tell' : 'safe'];

  const scanned = scanForNewFindings(pairing, policy, now);
  const findings = scanned.findings.map((finding) => {
    const places: Place[] = [
      { asset: finding.asset, column: finding.columns[0] ?? null },
      ...finding.affected,
    ];
    const locations = places.map(({ asset: urn, column }) => {
      const asset = head.whole.byUrn.get(urn);
      return asset && input.locate(asset, column === null ? [] : [column]);
    });
    return { ...finding, location: locations.find(Boolean) };
  });

  const exposed = findExposed(pairing, policy);
  const uncompared = findUncompared(pairing);
  const named = changes.flatMap((change) => [
    change,
    ...change.fixed,
    ...change.affected.flatMap(({ path }) => path),
  ]);
  const urns = [
    ...named.map(({ asset }) => asset),
    ...assetsOfGaps(coverage),
    ...exposed.flatMap(({ asset, from }) => (from ? [asset, from.asset] : asset)),
    ...findings.flatMap(assetsNamedBy),
    ...scanned.notChecked.flatMap(({ assets }) => assets),
  ];
  return {
    verdict: VERDICTS.find((verdict) => statuses.includes(verdict)) ?? 'safe',
    summary: summarizeCheck(
      { changes, findings, coverage, exposed },
      unique(uncompared.flatMap(({ assets }) => assets)).length,
    ),
    affected,
    coverage,
    changes,
    findings,
    exposed,
    notChecked: [...scanned.notChecked, ...uncompared],
    whomToTell: whomToTell(affected),
    assets: uniqueBy(
      [...summarizeAssets(base.whole, urns), ...summarizeAssets(head.whole, urns)],
      ({ urn }) => urn,
    ),
  };
}

function judge(
  { difference, impact, follows }: TracedChange,
  pairing: Pairing,
  input: CheckInput,
): CheckedChange {
  const { policy, now, isStrict, locate } = input;
  const { kind, table, column, before, after } = difference;
  const title = titleOf(difference);
  const locateInHead = (
    asset: Asset | undefined,
    words: (string | null | undefined)[],
  ): Location | undefined =>
    asset &&
    locate(
      pairing.headOf(asset) ?? asset,
      words.flatMap((word) => word || []),
    );
  const known = {
    ...{ kind, asset: pairing.wholeOf(table).urn, column, before, after, title: title.replace(/,$/, '') },
    location: locateInHead(
      table,
      kind === 'filter'
        ? ['where', 'join']
        : [kind === 'rename' || kind === 'missing-column' ? after : column],
    ),
  };
  if (difference.kind === 'missing-column') return { ...known, ...judgeMissingColumn(difference, pairing) };
  if (!impact) {
    const summary = follows
      ? `It follows from ${titleOf(follows).replace(/^\w/, (first) => first.toLowerCase())}.`
      : `${title} is safe.`;
    return { ...known, summary, status: follows ? 'follows' : 'safe', affected: [], fixed: [] };
  }

  const affected = listAffected(impact.hits).map((place, at) => {
    const hit = impact.hits[at];
    const isNear = hit?.from?.effect === null && hit.effect !== 'unconfirmed';
    const location = isNear
      ? locateInHead(pairing.ownOf(assetOf(hit.at)), [place.path.at(-2)?.column])
      : undefined;
    return { ...place, location };
  });
  const coverage = coverageOf(pairing.base.whole, policy, [impact], now);
  const assets = indexByUrn(
    summarizeAssets(
      pairing.base.whole,
      affected.map(({ asset }) => asset),
    ),
  );
  const isUnseen = kind === 'unreadable' || kind === 'lost-schema';
  const lacking = kind === 'lost-schema' ? 'schema' : kind === 'unreadable' && difference.lacking;
  const isLogic = kind === 'expression' || kind === 'filter' || (isUnseen && !lacking);
  const acceptance = acceptedBreak(difference, pairing, input);

  let status: CheckedChange['status'] = verdictOf(affected, coverage);
  if (isLogic) status = isStrict ? 'breaking' : 'listed';
  else if (isUnseen) status = 'cannot-tell';
  if (acceptance && VERDICTS.includes(status as Verdict)) status = 'accepted';

  const doubted = new Set(
    impact.hits.filter(({ lacksSql, isAccepted }) => lacksSql && !isAccepted).map(({ at }) => at),
  );
  const mended = unique(
    impact.fixed.map(({ at }) => assetOf(at)).flatMap((asset) => (doubted.has(asset) ? [] : asset.name)),
  );
  const reach =
    affected.length > 0
      ? `reaches ${countPlaces(affected, assets)}`
      : 'reaches no other asset that is visible';
  return {
    ...known,
    summary: [
      isLogic || isUnseen ? `${title} ${reach}.` : summarize(title, affected, coverage, assets),
      lacking && WHY_HIDDEN[lacking],
      mended.length > 0 && `${listOf(mended)} ${mended.length === 1 ? 'is' : 'are'} already adapted.`,
    ]
      .filter(Boolean)
      .join(' '),
    status,
    ...(status === 'accepted' && { acceptedBecause: acceptance }),
    affected,
    fixed: uniqueBy(
      impact.fixed.map(({ at }) => placeOf(at)),
      placeKey,
    ),
  };
}

/** The reader itself fails, so it is the one place named. */
function judgeMissingColumn(
  { table, source, after, isCertain }: Extract<Difference, { kind: 'missing-column' }>,
  pairing: Pairing,
): Pick<CheckedChange, 'summary' | 'status' | 'affected' | 'fixed'> {
  const reason = isCertain
    ? `It names ${source.name}.${after}, which ${source.name} does not select.`
    : `It names ${source.name}.${after}, which the schema of ${source.name} lacks. Unless that schema is out of date, it will fail.`;
  const effect = isCertain ? 'hard-break' : 'unconfirmed';
  const hit = firstHit(startAt(pairing.baseOf(source) ?? source), pairing.wholeOf(table), effect, reason);
  return {
    summary: `${table.name}${reason.slice('It'.length)}`,
    status: isCertain ? 'breaking' : 'cannot-tell',
    affected: listAffected([hit]),
    fixed: [],
  };
}

function acceptedBreak(
  { table, column }: Difference,
  pairing: Pairing,
  { policy, now }: CheckInput,
): string | undefined {
  const names = [pairing.wholeOf(table), pairing.headOf(table) ?? table];
  return policy.acceptedBreaks.find(
    (entry) =>
      isInForce(entry, now) &&
      names.some(
        (asset) => isCalled(asset, entry.asset) || asset.customProperties.dbt_unique_id === entry.asset,
      ) &&
      (entry.column === undefined || entry.column.toLowerCase() === column?.toLowerCase()),
  )?.reason;
}
