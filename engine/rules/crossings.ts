import { append } from '@/engine/base/collections';
import { assetOf } from '@/engine/catalog/place';
import type { Asset } from '@/engine/catalog/types';
import type { Step } from './step';
import type { Trace } from './trace';

/** The first asset on some data's way that it should not be in. */
export interface Crossing {
  asset: Asset;
  /** How the data gets there. */
  entries: Step[];
  /** Its arrivals in later assets that it should not be in either. */
  onward: Step[];
}

/** `counts` says which arrivals matter, and `isOutside` which assets should have none. */
export function findCrossings(
  trace: Trace,
  counts: (step: Step) => boolean,
  isOutside: (asset: Asset) => boolean,
): Crossing[] {
  const firsts = new Map<Step, Step | null>();
  /** The earliest step on the way to this one that is at fault. Chains can be too long for recursion. */
  function firstFaultOn(last: Step): Step | null {
    const unknown: Step[] = [];
    let step: Step | null = last;
    for (; step && !firsts.has(step); step = step.previous) unknown.push(step);
    let first = (step && firsts.get(step)) ?? null;
    for (const one of unknown.reverse()) {
      first ??= isOutside(assetOf(one.at)) && counts(one) ? one : null;
      firsts.set(one, first);
    }
    return first;
  }

  const [entries, onward] = [new Map<Asset, Step[]>(), new Map<Asset, Step[]>()];
  for (const [asset, steps] of trace) {
    if (!isOutside(asset)) continue;
    for (const step of steps.filter(counts)) {
      const first = assetOf((firstFaultOn(step) ?? step).at);
      append(first === asset ? entries : onward, first, step);
    }
  }
  return mergeStarts(
    [...entries].map(([asset, own]) => ({ asset, entries: own, onward: onward.get(asset) ?? [] })),
  );
}

/** A column that only its own name gives away, in a table below a crossing, is most likely made of what crossed. */
function mergeStarts(crossings: readonly Crossing[]): Crossing[] {
  const isArrival = ({ entries }: Crossing): boolean => entries.some(({ previous }) => previous);
  const above = new Map(
    crossings
      .filter(isArrival)
      .flatMap((crossing) => crossing.onward.map(({ at }) => [assetOf(at), crossing])),
  );
  return crossings.filter((crossing) => {
    const earlier = isArrival(crossing) ? undefined : above.get(crossing.asset);
    if (earlier) earlier.onward = earlier.onward.concat(crossing.entries, crossing.onward);
    return !earlier;
  });
}
