import { compareText, groupBy, memoize, unique, uniqueBy } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import { entriesOf } from '@/engine/catalog/column-references';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { type Trail, walk } from '@/engine/catalog/graph/walk';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column, Label } from '@/engine/catalog/types';
import type { MlPolicy } from '@/engine/policy/ml-policy';
import { assetsNamed, columnsNamed } from './find-names';
import { customProperty, type Model } from './models';

interface Labels {
  basis: 'policy' | 'property' | 'term';
  columns: Column[];
}

export type Labelling =
  /** A declared label `isUnlinked` when nothing bears it out. `rival` is then the model's own, if it has one. */
  | (Labels & { isUnlinked?: boolean; rival?: Labels })
  | { doubt: 'no-label' | 'several-labels' }
  | { doubt: 'broken-label'; stated: string };

/** The label, and each column that it is a copy of. */
export function originalsOf(catalog: Catalog, label: Column): Trail<Column> {
  return walk([label], (column) =>
    catalog
      .edgesInto(column)
      .filter((edge) => isCopy(catalog, edge))
      .map(({ from }) => from),
  );
}

/** Where a label's value starts, which no staging model changes. */
export function rootOf(catalog: Catalog, label: Column): Column {
  const members = [...originalsOf(catalog, label).keys()];
  const roots = members.filter((column) => !catalog.edgesInto(column).some((edge) => isCopy(catalog, edge)));
  const keyOf = ({ asset, name }: Column): string => `${asset.urn} ${name}`;
  return (roots.length > 0 ? roots : members).sort((a, b) => compareText(keyOf(a), keyOf(b)))[0] ?? label;
}

export function createLabelMarks({
  labelTerms,
}: MlPolicy): (bearer: { labels: readonly Label[] }) => boolean {
  const names = new Set(labelTerms.map(squash));
  // A term's name may carry its group, as in ML.Label, and dbt's tags have a prefix.
  const isMark = memoize(
    ({ name }: Label) => names.has(squash(name)) || names.has(squash(name.replace(/^.*[.:]/s, ''))),
  );
  return ({ labels }) => labels.some(isMark);
}

/** The policy's word comes first, then the model's property, then a marked column upstream. */
export function createLabelFinder(catalog: Catalog, policy: MlPolicy): (model: Model) => Labelling {
  const isMarked = createLabelMarks(policy);
  const declared = groupBy(
    policy.labels.flatMap(({ model, column }) =>
      assetsNamed(catalog, 'model', model).map((asset) => ({ asset, column })),
    ),
    ({ asset }) => asset,
  );
  const markedIn = memoize((table: Asset) =>
    table.presence === 'live' ? table.columns.filter(isMarked) : [],
  );
  // What lies above another model is that model's business.
  const upstreamOf = ({ asset }: Model): Trail<Asset> =>
    walk([asset], (step) => catalog.sourcesOf(step).filter(({ kind }) => kind !== 'model'));

  function resolve(model: Model, basis: 'policy' | 'property', references: string[]): Labelling {
    const nearby = unique([...model.trainingTables, ...model.inputs.flatMap(({ datasets }) => datasets)]);
    const columns: Column[] = [];
    for (const stated of references) {
      const found = columnsNamed(catalog, stated, nearby);
      const upstream = found.length > 1 ? upstreamOf(model) : null;
      const [column, rival] = found.filter(({ asset }) => upstream?.has(asset) ?? true);
      if (!column || rival) return { doubt: 'broken-label', stated };
      columns.push(column);
    }
    return { basis, columns };
  }

  function ownLabelOf(model: Model): Labelling {
    const byProperty = entriesOf(customProperty(model.asset, policy.labelProperty));
    if (byProperty.length > 0) return resolve(model, 'property', byProperty);

    const marked = [
      ...model.inputs.flatMap(({ asset, tier, columns }) =>
        tier !== 'dataset' && isMarked(asset) ? columns : [],
      ),
      ...[...upstreamOf(model).keys()].flatMap(markedIn),
    ];
    // A mark is often copied along with its column. The nearest copy stands for them all.
    const columns = uniqueBy(marked, (column) => rootOf(catalog, column));
    if (columns.length === 1) return { basis: 'term', columns };
    return { doubt: columns.length === 0 ? 'no-label' : 'several-labels' };
  }

  /** A model was trained on its label, so lineage should lead there from the label's table, or from a copy's. */
  function reaches(label: Column, model: Model): boolean {
    const upstream = upstreamOf(model);
    const copies = walk(originalsOf(catalog, label).keys(), (column) =>
      catalog
        .edgesOutOf(column)
        .flatMap((edge) => (isColumn(edge.to) && isCopy(catalog, edge) ? edge.to : [])),
    );
    return [...copies.keys()].some(({ asset }) => upstream.has(asset));
  }

  return (model) => {
    const references = declared.get(model.asset)?.map(({ column }) => column);
    if (!references) return ownLabelOf(model);
    const stated = resolve(model, 'policy', references);
    if ('doubt' in stated || stated.columns.every((column) => reaches(column, model))) return stated;
    const own = ownLabelOf(model);
    if ('doubt' in own) return { ...stated, isUnlinked: true };
    const roots = own.columns.map((column) => rootOf(catalog, column));
    const isConfirmed = stated.columns.every((column) => roots.includes(rootOf(catalog, column)));
    // A declaration that may be a mistake must not hide a leak of the label that the model itself names.
    return isConfirmed ? stated : { ...stated, isUnlinked: true, rival: own };
  };
}
