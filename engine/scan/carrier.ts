import { append, isPresent, once } from '@/engine/base/collections';
import { isSameJson } from '@/engine/base/same-json';
import { CatalogDelta } from '@/engine/catalog/catalog-delta';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { type Carry, carryNothing } from '@/engine/findings/carry';
import type { Policy } from '@/engine/policy/policy';
import { type Classification, reclassify } from '@/engine/privacy/reclassify';
import { assetsIn, restate } from './restate';
import { isVeryDeep, type Unreached, unreachedBy } from './unreached';

/** One call of some work about an asset. */
interface Call {
  given: unknown[];
  result: unknown;
  /** Listed by the first rescan that asks. While they stay the same objects, no later one looks inside the data. */
  named?: Record<'given' | 'result', Asset[] | null>;
}

/** The work of one run of a detector. */
interface Run {
  /** JSON of what all its work may read without saying so. */
  setting: string;
  /** By the name of the work. */
  calls: Map<string, Map<Asset, Call[]>>;
}

/** What a scan has worked out. It is data alone, so it keeps nothing else of that scan in memory. */
export interface Worked {
  classification: Classification;
  runs: Map<string, Run>;
}

/** Keeps one scan's work for the next, and takes from the last one's whatever no change can reach. */
export class Carrier {
  readonly worked: Worked;
  private readonly last?: { delta: CatalogDelta; runs: Worked['runs']; unreached: Unreached };
  private readonly keepsWork: boolean;
  private readonly asInBaseline: () => ReadonlySet<Asset>;

  constructor(
    { catalog, policy, baseline }: { catalog: Catalog; policy: Policy; baseline?: Catalog | null },
    last?: { delta: CatalogDelta; worked: Worked },
  ) {
    const classification = reclassify(catalog, policy, last && { ...last.worked, delta: last.delta });
    this.worked = { classification, runs: new Map() };
    this.keepsWork = !isVeryDeep(catalog);
    if (last && isSameJson(last.worked.classification.policy, policy)) {
      const { delta, worked } = last;
      this.last = { delta, runs: worked.runs, unreached: unreachedBy(delta, classification.carried) };
    }
    this.asInBaseline = once(() => {
      if (!last || !baseline) return new Set();
      // With local changes, the catalog that was last judged is not the baseline.
      return baseline === last.delta.before
        ? classification.carried
        : new CatalogDelta(baseline, catalog).outOfReach(() => false);
    });
  }

  readonly isAsInBaseline = (asset: Asset): boolean => this.asInBaseline().has(asset);

  /** Nothing of a run is carried over if its `setting` differs from the last one's. */
  forRun(runName: string, setting: unknown): Carry {
    if (!this.keepsWork) return carryNothing;
    const run: Run = { setting: JSON.stringify(setting), calls: new Map() };
    const formerRun = this.last?.runs.get(runName);
    this.worked.runs.set(runName, run);

    return (name, reach, work) => {
      if (run.calls.has(name)) throw new Error(`${runName} carries two kinds of work called ${name}`);
      const calls = new Map<Asset, Call[]>();
      run.calls.set(name, calls);
      const formerCalls = formerRun?.setting === run.setting ? formerRun.calls.get(name) : undefined;
      const recall = (asset: Asset, given: unknown[]): Call | undefined => {
        if (!this.last || !formerCalls) return undefined;
        const { delta, unreached } = this.last;
        if (!unreached[reach](asset)) return undefined;
        const former = delta.formerOf(asset) as Asset;
        const call = formerCalls.get(former)?.find((one) => delta.isSame(given, one.given));
        return call && carryOver(call, given, delta, unreached[reach]);
      };
      return (asset, ...given) => {
        const call = recall(asset, given) ?? { given, result: work(asset, ...given) };
        append(calls, asset, call);
        return call.result as ReturnType<typeof work>;
      };
    };
  }
}

/** `given` is the call's arguments as they are now. Undefined if the work must be done again. */
function carryOver(
  call: Call,
  given: unknown[],
  delta: CatalogDelta,
  isUnreached: (asset: Asset) => boolean,
): Call | undefined {
  call.named ??= { given: assetsIn(delta.before, call.given), result: assetsIn(delta.before, call.result) };
  const { named } = call;
  if (!named.given || !named.result) return undefined;
  const isKept = (asset: Asset): boolean => delta.presentOf(asset) === asset;
  if (named.given.every(isKept) && named.result.every(isKept))
    return named.given.every(isUnreached) ? call : undefined;

  const presentOf = (assets: Asset[]): Asset[] => assets.map((one) => delta.presentOf(one)).filter(isPresent);
  const present = { given: presentOf(named.given), result: presentOf(named.result) };
  if (present.result.length < named.result.length || !present.given.every(isUnreached)) return undefined;
  const result = named.result.every(isKept) ? call.result : restate(delta, call.result);
  return { given, result, named: present };
}
