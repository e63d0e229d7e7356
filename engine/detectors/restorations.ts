import { unique } from '@/engine/base/collections';
import { ownColumnAt } from '@/engine/catalog/column-lookup';
import type { Catalog } from '@/engine/catalog/types';
import { compareTypes } from '@/engine/change/compare-types';
import { counterpartIn } from '@/engine/change/counterpart';
import { grammarOf } from '@/engine/change/diff-schema';
import { typeChanges } from '@/engine/change/meaning';
import { type Breach, judge } from '@/engine/contracts/judge';
import type { DetectorContext } from '@/engine/findings/detector';
import { Explained, type ExplainedChange } from '@/engine/findings/explained';
import { recallStates } from './ml/previous-state';
import { rememberedColumns } from './schema-drift/memory';

/** The changes since the baseline that put back what was reported, whichever detector reported it. */
export function findRestorations(context: DetectorContext): Explained {
  const restorations = new Explained();
  if (context.baseline) {
    restorations.add(restoredTypes(context, context.baseline));
    restorations.add(mendedPins(context, context.baseline));
  }
  return restorations;
}

function restoredTypes(context: DetectorContext, baseline: Catalog): ExplainedChange[] {
  const originals = [
    ...rememberedColumns(context),
    ...context
      .earlierOf('semantic-change')
      .flatMap(({ memory }) => recallStates(memory))
      .map(({ asset, name, meaning }) => ({ asset, name, ...meaning })),
  ];
  return originals.flatMap((original): ExplainedChange[] => {
    const [was, is] = [baseline, context.catalog].map((one) =>
      ownColumnAt(one, original.asset, original.name),
    );
    if (!was || !is || compareTypes(original, is, grammarOf(is.asset)).verdict === 'unknown') return [];
    const isRestored = typeChanges(original, was).length > 0 && typeChanges(original, is).length === 0;
    return isRestored ? [{ asset: is.asset, column: is.name, change: 'schema' }] : [];
  });
}

function mendedPins({ catalog, earlierOf }: DetectorContext, baseline: Catalog): ExplainedChange[] {
  const tables = unique(
    earlierOf('contract-violation').flatMap(({ asset }) => catalog.byUrn.get(asset) ?? []),
  );
  return tables.flatMap((asset) => {
    const was = counterpartIn(baseline, asset);
    if (!was) return [];
    // The baseline lacks those that were approved in the console, and today's may allow a further change.
    const contracts = [...(baseline.contracts.get(was) ?? []), ...(catalog.contracts.get(asset) ?? [])];
    const judgements = contracts.map((contract) => judge({ ...contract, asset }, catalog));
    const isKept = ({ name, kind }: Breach): boolean =>
      judgements.every(
        ({ breaches, doubts }) =>
          !doubts.some((doubt) => doubt.name === null || doubt.name === name) &&
          !breaches.some((breach) => breach.name === name && breach.kind === kind),
      );
    return contracts
      .flatMap((contract) => judge({ ...contract, asset: was }, baseline).breaches.filter(isKept))
      .flatMap(({ name, kind }) =>
        kind === 'unit' || kind === 'term' || kind === 'expression'
          ? { asset, column: name, change: kind }
          : [],
      );
  });
}
