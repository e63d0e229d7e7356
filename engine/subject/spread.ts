import { memoize } from '@/engine/base/collections';
import { mention } from '@/engine/catalog/asset-summary';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { carriesValues } from '@/engine/catalog/graph/trace';
import { walk } from '@/engine/catalog/graph/walk';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset, Column, Edge, Vertex } from '@/engine/catalog/types';
import { collects, isAggregate, isStatistic } from '@/engine/privacy/aggregates';
import type { SubjectContext } from './context';
import type { Who } from './key';
import type { Leftover } from './leftovers';
import { areOtherPeople } from './naming';

/** Whatever takes values from their rows in these tables, short of totals over many people. Of a `shared` one, only what describes people counts. */
export function* copiesOf(
  context: SubjectContext,
  holders: ReadonlySet<Asset>,
  who: Who,
  shared: ReadonlySet<Asset> = new Set(),
): Iterable<Leftover> {
  const { catalog, classifier, personal, naming } = context;
  const isTotals = memoize(
    (asset: Asset): boolean => asset.kind === 'dataset' && isAggregate(catalog, asset, classifier),
  );
  const personalIn = memoize((asset: Asset) => new Set(personal.get(asset)?.map(({ column }) => column)));
  const isPersonal = (column: Column): boolean =>
    personalIn(column.asset).has(column) && !classifier.classOf(column)?.isOfStaff;
  const listsOthers = (asset: Asset): boolean =>
    naming.tableOf(asset).subject === 'organisations' ||
    (naming.listsPeople(asset) && naming.kindsOf(asset).every((kind) => areOtherPeople(kind, who.kind)));

  /** A product's row with all of its reviews in one column, or with the last of them, has their words still. */
  function quotesRows(edge: Edge, to: Column): boolean {
    const isContent = classifier.classOf(edge.from)?.category.startsWith('user.content') ?? false;
    if (collects(edge)) return isContent || !/\bdistinct\b|_set\b/i.test(edge.expression ?? '');
    return isContent && classifier.passages.effectOn(edge, to) === 'kept';
  }

  function staysTheirs(edge: Edge): boolean {
    const { from, to } = edge;
    if (!carriesValues(edge) || !isColumn(to) || holders.has(to.asset)) return carriesValues(edge);
    if ((isPersonal(to) && isPersonal(from)) || quotesRows(edge, to)) return true;
    const isFigure = !isCopy(catalog, edge) && (isStatistic(catalog, to) || naming.namesTotal(to));
    return !isFigure && !isTotals(to.asset) && !listsOthers(to.asset);
  }

  const unparsed = new Set(catalog.unparsed.map(({ asset }) => asset));
  /** A reader with no column lineage may take anything. A job is only on the way. */
  const blindReadersOf = memoize((asset: Asset): Asset[] => {
    const traced = new Set(
      asset.columns.flatMap((column) => catalog.edgesOutOf(column).map(({ to }) => assetOf(to))),
    );
    return catalog
      .readersOf(asset)
      .flatMap((reader) => (reader.kind === 'job' ? catalog.readersOf(reader) : reader))
      .filter((reader) => !traced.has(reader) && !holders.has(reader))
      .filter((reader) => !catalog.sqlFacts.has(reader) || unparsed.has(reader));
  });
  const next = (vertex: Vertex): Vertex[] => [
    ...(isColumn(vertex)
      ? catalog
          .edgesOutOf(vertex)
          .filter(staysTheirs)
          .map(({ to }) => to)
      : vertex.columns),
    ...blindReadersOf(assetOf(vertex)),
  ];

  // A product's name that was joined to their order is not theirs when it goes on alone.
  const startsThere = (column: Column): boolean =>
    catalog.edgesInto(column).length === 0 && !catalog.sqlFacts.has(column.asset);
  const starts = [...holders]
    .flatMap(({ columns }) => columns)
    .filter((column) =>
      shared.has(column.asset)
        ? isPersonal(column) && classifier.identityOf(column) !== 'key'
        : isPersonal(column) || startsThere(column),
    );
  const trail = walk<Vertex>(starts, next);
  for (const [vertex, previous] of trail) {
    const asset = assetOf(vertex);
    if (!previous || holders.has(asset) || assetOf(previous) === asset) continue;
    const columns = isColumn(vertex) ? asset.columns.filter((column) => trail.has(column)) : [];
    yield { asset, obstacle: 'no-key', reason: describeArrival(vertex, assetOf(previous)), columns };
  }
}

function describeArrival(vertex: Vertex, source: Asset): string {
  const { kind } = assetOf(vertex);
  if (kind === 'model') return `It was trained on data that includes ${mention(source)}.`;
  return isColumn(vertex) || kind === 'feature'
    ? `It takes values from ${mention(source)}, and has no key that leads to them.`
    : `It is made from ${mention(source)}, and no column lineage shows what it takes.`;
}

/** What fills a table of theirs in a way that column lineage does not show, such as a raw file. */
export function* feedersOf({ catalog }: SubjectContext, owned: ReadonlySet<Asset>): Iterable<Leftover> {
  const isBlind = (asset: Asset): boolean =>
    !catalog.sqlFacts.has(asset) && asset.columns.every((column) => catalog.edgesInto(column).length === 0);
  for (const [asset, reader] of walk(owned, (step) => (isBlind(step) ? catalog.sourcesOf(step) : [])))
    if (reader)
      yield {
        asset,
        obstacle: 'no-key',
        reason: `It feeds ${mention(reader)}, and no column lineage shows how.`,
        columns: [],
      };
}
