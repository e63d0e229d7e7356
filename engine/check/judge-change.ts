import { unique, uniqueBy } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { isCalled } from '@/engine/catalog/column-references';
import { assetOf, placeKey, placeOf } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import type { Asset } from '@/engine/catalog/types';
import { answerOf, joinAnswer } from '@/engine/change/answer';
import { listAffected, summarizeAssets, verdictOf } from '@/engine/change/assess';
import { coverageOf } from '@/engine/change/coverage';
import { firstHit, startAt } from '@/engine/change/impact/hit';
import type { Locator } from '@/engine/change/locator';
import { countPlaces } from '@/engine/change/wording';
import { isInForce } from '@/engine/policy/exception-policy';
import type { Pairing } from './builds';
import type { CheckInput } from './check';
import type { CheckedChange } from './check-report';
import { titleOf, titleOfFault } from './describe-change';
import { describeFault, type Fault } from './faults/fault';
import type { MissingInput } from './find-changes';
import type { TracedChange } from './trace-changes';

const WHY_HIDDEN: Record<MissingInput, string> = {
  schema: 'With no schema, a dropped column would not show.',
  'compiled-sql': 'The head has not compiled it, so a dropped column would not show.',
  'seed-file': 'Its file was not found beside the artifacts, so a change to its header would not show.',
  outputs: 'Its code does not say which columns it makes, so a dropped one may not show.',
  tables:
    'A macro found no table to list the columns of, so a dropped one would not show. Compile where the tables are built.',
  'sound-sql': 'The base has no such fault in it, so it may no longer run.',
};

export function judgeChange(
  { difference, impact, follows }: TracedChange,
  pairing: Pairing,
  input: CheckInput,
): CheckedChange {
  const { policy, now, isStrict } = input;
  const { kind, table, column, before, after } = difference;
  const title = titleOf(difference);
  const locator = headLocatorOf(pairing, input.locator);
  const words = kind === 'filter' ? ['where', 'join'] : [(kind === 'rename' ? after : column) ?? []].flat();
  const known = {
    ...{ kind, asset: pairing.wholeOf(table).urn, column, before, after, title: title.replace(/,$/, '') },
    location: locator.asset(table, words),
  };
  if (!impact) {
    const summary = follows
      ? `It follows from ${titleOf(follows).replace(/^\w/, (first) => first.toLowerCase())}.`
      : `${title} is safe.`;
    return { ...known, summary, status: follows ? 'follows' : 'safe', affected: [], fixed: [] };
  }

  const affected = listAffected(impact.hits, locator);
  const coverage = coverageOf(pairing.base.whole, policy, [impact], now);
  const urns = affected.map(({ asset }) => asset);
  const assets = indexByUrn(summarizeAssets(pairing.base.whole, urns));
  const isUnseen = kind === 'unreadable' || kind === 'lost-schema';
  const lack = kind === 'lost-schema' ? 'schema' : kind === 'unreadable' && difference.lacking;
  // Unknown columns matter only to what reads them.
  const lacking =
    (lack === 'outputs' || lack === 'tables') && affected.every(({ isAccepted }) => isAccepted) ? null : lack;
  const isLogic = kind === 'expression' || kind === 'filter' || (isUnseen && !lacking);

  let status: CheckedChange['status'] = verdictOf(affected, coverage);
  if (isLogic) status = isStrict ? 'breaking' : 'listed';
  else if (isUnseen) status = 'cannot-tell';

  const adapted = unique(impact.fixed.map(({ at }) => assetOf(at).name));
  const reach =
    affected.length > 0
      ? `reaches ${countPlaces(affected, assets)}`
      : 'reaches no other asset that is visible';
  return {
    ...known,
    summary: [
      isLogic || isUnseen ? `${title} ${reach}.` : joinAnswer(answerOf(title, affected, coverage, assets)),
      lacking && WHY_HIDDEN[lacking],
      adapted.length > 0 && `${listOf(adapted)} ${adapted.length === 1 ? 'is' : 'are'} already adapted.`,
    ]
      .filter(Boolean)
      .join(' '),
    ...unlessAccepted(status, table, column, pairing, input),
    affected,
    fixed: uniqueBy(
      impact.fixed.map(({ at }) => placeOf(at)),
      placeKey,
    ),
  };
}

/** What has the fault fails itself, so it is the one place named. */
export function judgeFault(fault: Fault, pairing: Pairing, input: CheckInput): CheckedChange {
  const { kind, site, name, source, isCertain } = fault;
  const table = pairing.baseOf(fault.table) ?? fault.table;
  const at = pairing.wholeOf(table);
  const origin = source && pairing.wholeOf(pairing.baseOf(source) ?? source);
  const hit = {
    ...firstHit(
      startAt(origin ?? at),
      at,
      isCertain ? 'hard-break' : 'unconfirmed',
      describeFault(fault, 'It'),
    ),
    ...((origin ?? at) === at && { from: null }),
    site: site && { ...site, column: name },
  };
  const location = hit.site ? input.locator.site(hit.site) : input.locator.asset(fault.table, [name]);
  return {
    ...{
      kind,
      asset: at.urn,
      column: null,
      after: kind === 'invalid-sql' ? undefined : name,
      title: titleOfFault(fault),
      location,
    },
    summary: describeFault(fault, table.name),
    ...unlessAccepted(isCertain ? 'breaking' : 'cannot-tell', table, name, pairing, input),
    affected: listAffected([hit], input.locator).map((place) => ({ ...place, location })),
    fixed: [],
  };
}

/** Finds an asset of the base where the head has it. */
function headLocatorOf(pairing: Pairing, locator: Locator): Locator {
  return {
    ...locator,
    asset(asset, words) {
      const own = pairing.ownOf(asset);
      return locator.asset(own ? (pairing.headOf(own) ?? own) : asset, words);
    },
  };
}

function unlessAccepted(
  status: CheckedChange['status'],
  table: Asset,
  column: string | null,
  pairing: Pairing,
  { policy, now }: CheckInput,
): Pick<CheckedChange, 'status' | 'acceptedBecause'> {
  const names = [pairing.wholeOf(table), pairing.headOf(table) ?? table];
  const acceptance = policy.acceptedBreaks.find(
    (entry) =>
      isInForce(entry, now) &&
      names.some(
        (asset) => isCalled(asset, entry.asset) || asset.customProperties.dbt_unique_id === entry.asset,
      ) &&
      (entry.column === undefined || entry.column.toLowerCase() === column?.toLowerCase()),
  );
  const isBlocking = status === 'breaking' || status === 'cannot-tell';
  return acceptance && isBlocking ? { status: 'accepted', acceptedBecause: acceptance.reason } : { status };
}
