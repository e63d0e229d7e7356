import { compareText, groupBy, once, unique, uniqueBy } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { entityTypeOf } from '@/engine/catalog/aspects/urn';
import { answerableOwners, createSummarizer } from '@/engine/catalog/asset-summary';
import { platformName } from '@/engine/catalog/platforms';
import { platformOfTable } from '@/engine/catalog/relation';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Activity } from '@/engine/policy/activities';
import { type Category, isSpecial } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import { outOfScope } from '@/engine/policy/scope';
import { createClassifier } from '@/engine/privacy/classify';
import { placesOf } from '@/engine/privacy/places';
import { unseenPlaces } from '@/engine/privacy/unseen-places';
import { columnsToFollow, traceFlows, transfersIn, untracedReadersOf, withArrivals } from './flows';
import { describeKeyless, describeUndecided, membershipOf } from './membership';
import { openPointsOf } from './open-points';
import { createPeopleFinder } from './people';
import { createPickedFinder } from './picked';
import type { ActivityRecord, ProcessingRecord, RecordedTable } from './record-schema';
import { labelOfCategory } from './wording';

const NO_TEAM = 'No known team';

const sorted = (texts: Iterable<string>): string[] => unique(texts).sort(compareText);
const systemOf = (asset: Asset): string => platformName(platformOfTable(asset));

/** The policy's activities, with what lineage shows of each. The same catalog and policy give the same record. */
export function buildRecord(catalog: Catalog, policy: Policy): ProcessingRecord {
  const { personal, activities, unrecorded, undecided, keyless } = membershipOf(catalog, policy);
  const places = placesOf(catalog, policy);
  const peopleOf = createPeopleFinder(catalog, policy);
  const pickedBy = once(() => createPickedFinder(catalog, policy));
  const followed = columnsToFollow(catalog, createClassifier(catalog, policy), [...personal.values()].flat());
  const regionsOf = (asset: Asset): string[] => places.regionsOf(asset)?.value ?? [];
  const excluded = outOfScope(catalog, policy.scope);
  const datasets = catalog.assets.filter(
    (asset) => asset.kind === 'dataset' && asset.presence === 'live' && !excluded.has(asset),
  );
  const gaps = unseenPlaces(catalog, policy, datasets);
  const unseenAssets = new Set([
    ...gaps.flatMap(({ assets }) => assets),
    ...untracedReadersOf(catalog, [...personal.keys()]).filter((asset) => !excluded.has(asset)),
  ]);

  function describeActivity(activity: Activity, tables: readonly Asset[]): ActivityRecord {
    const { name, purpose, legalBasis, specialCondition, retention, safeguards } = activity;
    const entries = tables.flatMap((table) => personal.get(table) ?? []);
    const columns = entries.map(({ column }) => column);
    const flows = traceFlows(catalog, columns, followed);
    const unseen = [...unseenAssets].filter(places.matcher(activity.places));
    const own = new Set(tables);
    const receivers = [...flows.passesTo.keys()].filter((asset) => !own.has(asset) && asset.kind !== 'job');
    const unlocated = [...flows.passesTo.keys()].filter(
      (asset) => asset.kind !== 'job' && !places.regionsOf(asset),
    );
    const found = {
      people: sorted([...activity.people, ...columns.flatMap((column) => peopleOf(column))]),
      data: describeData([
        ...entries.map(({ category }) => category),
        ...tables.flatMap((table) => pickedBy()(table)),
      ]),
      systems: [...groupBy(tables, systemOf)]
        .map(([system, held]) => withRegions(system, held.flatMap(regionsOf)))
        .sort(compareText),
      recipients: uniqueBy(
        [...recipientsOf(receivers), ...activity.recipients.map((one) => ({ name: one, systems: [] }))],
        (one) => one.name,
      ),
      transfers: transfersIn(withArrivals(catalog, flows, columns, places), places),
      isLocated: tables.length > 0 && unlocated.length === 0 && flows.untraced.length === 0,
    };
    return {
      ...{ name, purpose, legalBasis, specialCondition, retention, safeguards, ...found },
      tables: sorted(tables.map(({ urn }) => urn)),
      openPoints: openPointsOf(found, { activity, tables, flows, places, unlocated, unseen }),
    };
  }

  const tables = [...personal].map(
    ([asset, entries]): RecordedTable => ({
      asset: asset.urn,
      name: asset.qualifiedName,
      system: systemOf(asset),
      regions: regionsOf(asset),
      retention: places.retentionOf(asset)?.value.text ?? null,
      columns: entries.map(({ column, category }) => ({ name: column.name, category })),
    }),
  );
  const notChecked = [
    ...(undecided.length > 0 ? [{ reason: describeUndecided(undecided), assets: undecided }] : []),
    ...(keyless.length > 0 ? [{ reason: describeKeyless(keyless), assets: keyless }] : []),
    ...gaps,
    ...(excluded.size > 0
      ? [{ reason: `The policy's scope leaves out ${count(excluded.size, 'asset')}.`, assets: [] }]
      : []),
  ].map(({ reason, assets }) => ({ reason, assets: sorted(assets.map(({ urn }) => urn)) }));
  const described = activities.map(({ activity, tables: own }) => describeActivity(activity, own));
  const urns = [
    ...tables.map(({ asset }) => asset),
    ...[...notChecked, ...described.flatMap(({ transfers }) => transfers)].flatMap(({ assets }) => assets),
  ];
  return {
    ...policy.record,
    activities: described,
    tables: tables.sort((a, b) => compareText(a.asset, b.asset)),
    unrecorded: sorted(unrecorded.map(({ urn }) => urn)),
    notChecked,
    assets: sorted(urns)
      .flatMap((urn) => catalog.byUrn.get(urn) ?? [])
      .map(createSummarizer(catalog)),
  };
}

/** Special categories first. */
function describeData(categories: readonly Category[]): ActivityRecord['data'] {
  return unique(categories)
    .map((category) => ({ category, label: labelOfCategory(category), isSpecial: isSpecial(category) }))
    .sort(
      (a, b) =>
        Number(b.isSpecial) - Number(a.isSpecial) ||
        compareText(a.label, b.label) ||
        compareText(a.category, b.category),
    );
}

function withRegions(system: string, regions: readonly string[]): string {
  return regions.length > 0 ? `${system} (${sorted(regions).join(', ')})` : system;
}

/** The law asks for categories of recipients, so these are teams or domains, and never one person. */
function recipientsOf(receivers: readonly Asset[]): ActivityRecord['recipients'] {
  const pairs = receivers.flatMap((asset) => {
    const teams = answerableOwners(asset).flatMap(({ urn, name }) =>
      entityTypeOf(urn) === 'corpGroup' ? name : [],
    );
    const names = [teams, asset.domains].find(({ length }) => length > 0) ?? [NO_TEAM];
    return names.map((name) => ({ name, system: systemOf(asset) }));
  });
  return [...groupBy(pairs, ({ name }) => name)]
    .map(([name, own]) => ({ name, systems: sorted(own.map(({ system }) => system)) }))
    .sort((a, b) => compareText(a.name, b.name));
}
