import { append, memoize, memoizeWeakly, NONE, unique } from '@/engine/base/collections';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { readingsOf } from '@/engine/change/impact/readings';
import { tablesWithoutSql } from '@/engine/change/missing-sql';
import type { Policy } from '@/engine/policy/policy';
import { flowOf } from './flow';
import { grainOf } from './grain';
import type { Step } from './step';
import type { Trace } from './trace';

interface Limits {
  /** Whether it is worth following people into an asset. */
  enters(asset: Asset): boolean;
  /** Whether a table's lack of SQL counts. */
  isBlind(table: Asset): boolean;
}

/** A reader with no column lineage, or with SQL that cannot be read, is a blind spot of another kind. */
const readersWithoutSql = memoizeWeakly((catalog: Catalog) =>
  memoize((table: Asset): Asset[] => {
    const readings = readingsOf(catalog);
    const readers = readings.readersOf(table).filter((reader) => readings.isTraced(table, reader));
    return unique(readers.flatMap((reader) => tablesWithoutSql(catalog, table, reader))).filter(
      (reader) => !readings.whyUnparsed(reader),
    );
  }),
);

/**
 * Column lineage does not show a WHERE, so a table without SQL may pick its people by any data that it reads.
 * Follows those people for as long as something could say who they are.
 */
export function traceUnseenFilters(
  catalog: Catalog,
  policy: Policy,
  trace: Trace,
  { enters, isBlind }: Limits,
): Trace {
  const [flow, grain] = [flowOf(catalog, policy), grainOf(catalog, policy)];
  const arrivals = new Map<Asset, Step[]>();
  const queue: Step[] = [];
  const isSettled = (asset: Asset): boolean => arrivals.get(asset)?.at(-1)?.form === 'plain';
  const arrive = (step: Step): void => {
    const asset = assetOf(step.at);
    const isKnown = isSettled(asset) || arrivals.get(asset)?.some(({ form }) => form === step.form);
    if (isKnown || !enters(asset) || (asset.kind !== 'job' && !grain.maySingleOut(asset))) return;
    append(arrivals, asset, step);
    queue.push(step);
  };

  for (const [table, steps] of trace) {
    const telling = steps.filter((step) => flow.mayPickPeople(step));
    for (const reader of telling.length > 0 ? readersWithoutSql(catalog)(table) : NONE) {
      if (!enters(reader) || isSettled(reader) || !isBlind(reader)) continue;
      for (const step of telling) if (!isSettled(reader)) arrive(flow.stepIfFiltered(step, reader));
    }
  }
  for (const step of queue) for (const next of flow.stepsAfter(step)) arrive(next);
  return arrivals;
}
