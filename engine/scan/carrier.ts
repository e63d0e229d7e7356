import { append, once } from '@/engine/base/collections';
import { isSameJson } from '@/engine/base/same-json';
import { CatalogDelta } from '@/engine/catalog/catalog-delta';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { type Carry, carryNothing } from '@/engine/findings/carry';
import type { Policy } from '@/engine/policy/policy';
import { type Classification, reclassify } from '@/engine/privacy/reclassify';
import { everyAssetIn, restate } from './restate';
import { isVeryDeep, type Unreached, unreachedBy } from './unreached';

/** One call of some work about an asset. */
interface Call {
  given: unknown[];
  result: unknown;
  /** False once the result is known to hold no asset or column, so that it need not be restated. */
  namesPlaces: boolean;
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
        const call =
          unreached[reach](asset) &&
          formerCalls.get(delta.formerOf(asset) as Asset)?.find((one) => delta.isSame(given, one.given));
        if (!call || !everyAssetIn(delta.after, given, unreached[reach])) return undefined;
        if (!call.namesPlaces) return { ...call, given };
        const restated = restate(delta, call.result);
        return restated ? { given, result: restated.data, namesPlaces: restated.namesPlaces } : undefined;
      };
      return (asset, ...given) => {
        const call = recall(asset, given) ?? { given, result: work(asset, ...given), namesPlaces: true };
        append(calls, asset, call);
        return call.result as ReturnType<typeof work>;
      };
    };
  }
}
