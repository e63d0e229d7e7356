import { append, compareText, groupBy, memoize } from '@/engine/base/collections';
import type { AspectStore } from './aspects/store';
import { entityTypeOf, factsOf } from './aspects/urn';

/** Platforms that describe a table which lives on another one. */
const MODELLING_PLATFORMS = new Set(['dbt', 'sqlmesh']);

export const isModel = (urn: string): boolean => MODELLING_PLATFORMS.has(factsOf(urn).platform);

/** For each dataset that has siblings, all the URNs of its asset, with the asset's own URN first. */
export function findSiblings(store: AspectStore): Map<string, readonly string[]> {
  const datasets = [...store.entities.keys()].filter((urn) => entityTypeOf(urn) === 'dataset');
  const partners = new Map<string, string[]>();
  const join = (a: string, b: string): void => {
    append(partners, a, b);
    append(partners, b, a);
  };

  for (const urn of datasets) {
    for (const sibling of store.get(urn).siblings?.siblings ?? []) {
      if (sibling !== urn && entityTypeOf(sibling) === 'dataset') join(urn, sibling);
    }
  }
  const unpaired = datasets.filter((urn) => isModel(urn) && (partners.get(urn) ?? []).every(isModel));
  for (const [model, table] of inferSiblings(unpaired, datasets, store)) join(model, table);

  const groups = new Map<string, readonly string[]>();
  for (const urn of partners.keys()) {
    if (groups.has(urn)) continue;
    const members = new Set([urn]);
    for (const member of members) for (const partner of partners.get(member) ?? []) members.add(partner);
    const ordered = [...members].sort((a, b) => standing(b, store) - standing(a, store) || compareText(a, b));
    for (const member of members) groups.set(member, ordered);
  }
  return groups;
}

/** The warehouse's URN leads; among warehouses a live one, then DataHub's primary. */
function standing(urn: string, store: AspectStore): number {
  const aspects = store.entities.get(urn);
  const traits = [
    !isModel(urn),
    aspects && !aspects.status?.removed,
    aspects,
    aspects?.siblings?.primary,
    aspects?.siblings?.primary !== false,
  ];
  return traits.reduce((score: number, trait) => score * 2 + (trait ? 1 : 0), 0);
}

/** A server hook adds the siblings aspect, so exports often lack it. Only a single clear match counts. */
function* inferSiblings(
  models: string[],
  datasets: string[],
  store: AspectStore,
): Iterable<[string, string]> {
  if (models.length === 0) return;
  const upstreamsOf = (urn: string) => store.get(urn).upstreamLineage?.upstreams ?? [];
  // A dbt source may be BigQuery's wildcard `events_*`, which DataHub calls `events`.
  const nameOf = memoize((urn: string) =>
    factsOf(urn)
      .name.toLowerCase()
      .replace(/_?\d*\*$/, ''),
  );
  const shortKey = (urn: string): string => `${factsOf(urn).environment} ${nameOf(urn).split('.').at(-1)}`;
  const mentioned = models.flatMap((model) => upstreamsOf(model).map(({ dataset }) => dataset));
  const tables = groupBy(
    [...new Set([...datasets, ...mentioned])].filter(
      (urn) => entityTypeOf(urn) === 'dataset' && !isModel(urn),
    ),
    shortKey,
  );

  if (tables.size === 0) return;
  for (const model of models) {
    const candidates = tables.get(shortKey(model)) ?? [];
    const isSource = store.get(model).subTypes?.typeNames?.some((type) => type.toLowerCase() === 'source');
    const sameName = (table: string): boolean => isSameRelation(nameOf(model), nameOf(table));
    const builtByModel = (table: string): boolean =>
      !isSource &&
      upstreamsOf(table).some(
        ({ dataset, type }) => dataset === model && (type === 'COPY' || sameName(table)),
      );
    const readByModel = (table: string): boolean =>
      upstreamsOf(model).some(({ dataset }) => dataset === table && (isSource || sameName(table)));

    const matches = [builtByModel, readByModel, sameName]
      .map((test) => candidates.filter(test))
      .find((found) => found.length > 0);
    if (matches?.length === 1 && matches[0]) yield [model, matches[0]];
  }
}

/** Equal, but for a platform instance or database in front of one. A bare table name is too weak a suffix. */
function isSameRelation(a: string, b: string): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  return short === long || (short.includes('.') && long.endsWith(`.${short}`));
}
