import { groupBy, memoizeWeakly, unique } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { liveReadersOf } from '@/engine/catalog/graph/nearest-consumers';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { createReaderFinder } from '@/engine/detectors/schema-drift/readers';
import { type Flow, flowsOutOf } from './flows';
import type { Input } from './models';

const finderIn = memoizeWeakly(createReaderFinder);

/** Everything that some columns bear on, with the shortest way to each. */
export class Spread {
  private readonly reachedBy = new Map<Column, Flow | null>();
  private readonly byTable: Map<Asset, Column[]>;
  private beyondSight: ReadonlyMap<Asset, unknown> | undefined;

  constructor(
    private readonly catalog: Catalog,
    starts: Iterable<Column>,
    admits: (flow: Flow) => boolean = () => true,
  ) {
    for (const start of starts) this.reachedBy.set(start, null);
    for (const column of this.reachedBy.keys()) {
      for (const flow of flowsOutOf(catalog, column))
        if (!this.reachedBy.has(flow.to) && admits(flow)) this.reachedBy.set(flow.to, flow);
    }
    this.byTable = groupBy(this.reachedBy.keys(), ({ asset }) => asset);
  }

  has(column: Column): boolean {
    return this.reachedBy.has(column);
  }

  /** The columns of an input that it reaches. */
  within({ tier, columns, datasets }: Input): Column[] {
    return tier === 'dataset'
      ? datasets.flatMap((table) => this.byTable.get(table) ?? [])
      : columns.filter((column) => this.has(column));
  }

  /** From a start to a column that it reaches. Empty for a start. */
  routeTo(column: Column): Flow[] {
    const route: Flow[] = [];
    for (let flow = this.reachedBy.get(column); flow; flow = this.reachedBy.get(flow.from)) route.push(flow);
    return route.reverse();
  }

  /** Whether the input lies past a table that reads a reached one, with no lineage that says which columns. */
  mayReach({ datasets }: Input): boolean {
    const { catalog } = this;
    const partlyRead = (): Asset[] =>
      catalog.unparsed
        .map(({ asset }) => asset)
        .filter((asset) => catalog.sourcesOf(asset).some((source) => this.byTable.has(source)));
    this.beyondSight ??= walk(
      [...[...this.byTable.keys()].flatMap(finderIn(catalog).untracedReadersOf), ...partlyRead()].filter(
        isPipeline,
      ),
      (asset) => liveReadersOf(catalog, asset).filter(isPipeline),
    );
    return datasets.some((table) => this.beyondSight?.has(table));
  }
}

/**
 * What `mayReach` takes from beyond a model's upstream. A dangling edge, or a job's edge to any other table, counts
 * as tracing a reader. Work that is carried over is given this, so that it is done again when this changes.
 */
export const blindReadersOf = memoizeWeakly((catalog: Catalog): string => {
  const sources = unique([
    ...catalog.dangling.map(({ from }) => from.asset),
    ...catalog.assets.filter(({ kind }) => kind === 'job').flatMap(catalog.sourcesOf),
  ]);
  const readings = sources.map((source) =>
    [source, ...finderIn(catalog).untracedReadersOf(source)].map(({ urn }) => urn),
  );
  return digestOf(readings.join('\n'));
});

function isPipeline({ kind }: Asset): boolean {
  return kind === 'dataset' || kind === 'job';
}
