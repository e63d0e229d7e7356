import { compareText, groupBy, memoize, unique } from '@/engine/base/collections';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { carriesValues } from '@/engine/catalog/graph/trace';
import { walk } from '@/engine/catalog/graph/walk';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Vertex } from '@/engine/catalog/types';
import { isSpecial } from '@/engine/policy/categories';
import { isAggregate } from '@/engine/privacy/aggregates';
import type { Classifier } from '@/engine/privacy/classify';
import type { Places } from '@/engine/privacy/places';
import { liesIn } from '@/engine/privacy/regions';
import type { RegisterEntry } from '@/engine/privacy/register';
import type { Transfer } from './record-schema';

/** Where the personal data of some tables goes. */
export interface Flows {
  /** Each asset that holds it or receives it, with those that it passes it to. */
  passesTo: ReadonlyMap<Asset, ReadonlySet<Asset>>;
  /** The tables that read one of them, where no column lineage shows whether they take any. */
  untraced: Asset[];
}

/** The personal columns, and those that take a special category from them row by row. Dropping the key does not make a diagnosis anonymous. */
export function columnsToFollow(
  catalog: Catalog,
  classifier: Classifier,
  entries: readonly RegisterEntry[],
): Set<Column> {
  const isTotals = memoize((asset: Asset) => isAggregate(catalog, asset, classifier));
  const copiesOf = (column: Column): Column[] =>
    catalog.edgesOutOf(column).flatMap((edge) => {
      const { to } = edge;
      if (!isColumn(to) || !carriesValues(edge) || classifier.isDeclined(to) || isTotals(to.asset)) return [];
      const trait = classifier.carriedBy(to);
      return isCopy(catalog, edge) || (trait && isSpecial(trait.category)) ? to : [];
    });
  const special = entries.filter((entry) => entry.isSpecial).map(({ column }) => column);
  return new Set([...entries.map(({ column }) => column), ...walk(special, copiesOf).keys()]);
}

export function traceFlows(
  catalog: Catalog,
  starts: readonly Column[],
  personal: ReadonlySet<Column>,
): Flows {
  const passesTo = new Map<Asset, Set<Asset>>();
  const targetsOf = (vertex: Vertex): readonly Vertex[] => {
    // A chart passes what it shows to its dashboard, and a feature to its model.
    if (!isColumn(vertex)) return vertex.kind === 'dataset' ? [] : catalog.readersOf(vertex);
    const targets = catalog
      .edgesOutOf(vertex)
      .filter(carriesValues)
      .map(({ to }) => to);
    // Whatever a feature takes from a table of people is a fact about each of them.
    const features = catalog.readersOf(vertex.asset).filter(({ kind }) => kind === 'feature');
    return [...targets.filter((to) => !isColumn(to) || personal.has(to)), ...features];
  };
  walk<Vertex>(starts, (vertex) => {
    const targets = targetsOf(vertex).filter((to) => assetOf(to).presence !== 'removed');
    const from = assetOf(vertex);
    const known = passesTo.get(from) ?? new Set();
    for (const to of targets) known.add(assetOf(to));
    passesTo.set(from, known);
    return targets;
  });

  return { passesTo, untraced: untracedReadersOf(catalog, [...passesTo.keys()]) };
}

/** The other tables that read one of these, where no column lineage shows what they take. */
export function untracedReadersOf(catalog: Catalog, holders: readonly Asset[]): Asset[] {
  const known = new Set(holders);
  const isUntraced = (reader: Asset): boolean =>
    reader.kind === 'dataset' &&
    reader.presence === 'live' &&
    !known.has(reader) &&
    !catalog.sqlFacts.has(reader) &&
    reader.columns.every((column) => catalog.edgesInto(column).length === 0);
  const readers = holders
    .flatMap((asset) => catalog.readersOf(asset))
    .flatMap((reader) => (reader.kind === 'job' ? catalog.readersOf(reader) : reader));
  return unique(readers).filter(isUntraced);
}

/** The flows, with the steps by which the data came to its starts from the nearest assets that have a region. */
export function withArrivals(
  catalog: Catalog,
  { passesTo }: Flows,
  starts: readonly Column[],
  places: Places,
): Flows['passesTo'] {
  const steps = new Map([...passesTo].map(([asset, targets]) => [asset, new Set(targets)]));
  walk(starts, (column) => {
    const sources = catalog
      .edgesInto(column)
      .filter((edge) => carriesValues(edge) && edge.from.asset.presence !== 'removed')
      .map(({ from }) => from);
    for (const { asset } of sources)
      steps.set(asset, (steps.get(asset) ?? new Set<Asset>()).add(column.asset));
    return sources.filter(({ asset }) => !places.regionsOf(asset));
  });
  return steps;
}

/** Each move from one region to another, also by way of assets whose region is not stated. */
export function transfersIn(passesTo: Flows['passesTo'], places: Places): Transfer[] {
  const regionsOf = (asset: Asset): readonly string[] => places.regionsOf(asset)?.value ?? [];
  const located = [...passesTo.keys()].flatMap((asset) =>
    regionsOf(asset).map((region) => ({ asset, region })),
  );
  const transfers = [...groupBy(located, ({ region }) => region)].flatMap(([from, own]) => {
    const sources = new Set(own.map(({ asset }) => asset));
    const reached = walk(sources, (asset) =>
      sources.has(asset) || regionsOf(asset).length === 0 ? (passesTo.get(asset) ?? []) : [],
    );
    const arrivals = [...reached.keys()].flatMap((asset) =>
      regionsOf(asset)
        // A table that is replicated moves its data by itself, from the region that is stated first.
        .filter((to) => !sources.has(asset) || (regionsOf(asset)[0] === from && to !== from))
        .filter((to) => liesIn(from, to) !== true && liesIn(to, from) !== true)
        .map((to) => ({ to, urn: asset.urn })),
    );
    return [...groupBy(arrivals, ({ to }) => to)].map(([to, there]) => ({
      ...{ from, to, leavesEea: leavesEea(from, to) },
      assets: there.map(({ urn }) => urn).sort(),
    }));
  });
  return transfers.sort((a, b) => compareText(a.from, b.from) || compareText(a.to, b.to));
}

function leavesEea(from: string, to: string): boolean | null {
  const [starts, ends] = [liesIn(from, 'EEA'), liesIn(to, 'EEA')];
  if (starts === false || ends === true) return false;
  return starts && ends === false ? true : null;
}
