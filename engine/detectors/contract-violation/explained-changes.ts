import { unique } from '@/engine/base/collections';
import type { Asset } from '@/engine/catalog/types';
import { counterpartIn } from '@/engine/change/counterpart';
import { type Breach, judge } from '@/engine/contracts/judge';
import { restorationsOf } from '@/engine/detectors/schema-drift/memory';
import type { DetectorContext } from '@/engine/findings/detector';
import type { ExplainedChange } from '@/engine/findings/explained';

const EXPLAINS: Partial<Record<Breach['kind'], ExplainedChange['change']>> = {
  missing: 'schema',
  type: 'schema',
  unit: 'unit',
  term: 'term',
  expression: 'expression',
};

/** What other detectors would report these breaches as, and so leave alone. */
export function changesOf(asset: Asset, breaches: readonly Breach[]): ExplainedChange[] {
  return breaches.flatMap(({ name: column, kind }) => {
    const change = EXPLAINS[kind];
    return change ? [{ asset, column, change }] : [];
  });
}

/** The changes that have mended a reported breach. The baseline's contract judges, since a new one mends nothing. */
export function repairsOf(context: DetectorContext): ExplainedChange[] {
  const { catalog, baseline, earlier } = context;
  if (!baseline) return [];
  const tables = unique(earlier.flatMap(({ asset }) => catalog.byUrn.get(asset) ?? []));
  const mended = tables.flatMap((asset) => {
    const was = counterpartIn(baseline, asset);
    return ((was && baseline.contracts.get(was)) ?? []).flatMap((contract) => {
      const { breaches, doubts } = judge({ ...contract, asset }, catalog);
      const isKept = ({ name, kind }: Breach): boolean =>
        !doubts.some((doubt) => doubt.name === null || doubt.name === name) &&
        !breaches.some((breach) => breach.name === name && breach.kind === kind);
      return changesOf(asset, judge(contract, baseline).breaches.filter(isKept));
    });
  });
  return [...mended, ...restorationsOf(context)];
}
