import { groupBy } from '@/engine/base/collections';
import { lookupOf } from '@/engine/catalog/column-lookup';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { counterpartIn } from '@/engine/change/counterpart';

/** One side of a pull request. */
export interface Build {
  /** The project or export alone, which is what is compared. */
  own: Catalog;
  /** With what lies beyond it, which is where consumers are looked for. */
  whole: Catalog;
  /** The same without ephemeral models, as the warehouse holds it, which is where findings are looked for. */
  stored: Catalog;
  /** What its author wrote, where the source holds that. */
  codeOf(asset: Asset): string | null;
}

function dbtIdOf({ customProperties }: Pick<Asset, 'customProperties'>): string | undefined {
  const id = customProperties.dbt_unique_id;
  return typeof id === 'string' ? id : undefined;
}

/** Which asset of the head each asset of the base became. dbt nodes pair by id, since a PR builds into another schema. */
export class Pairing {
  private readonly heads = new Map<Asset, Asset>();
  private readonly bases = new Map<Asset, Asset>();

  constructor(
    readonly base: Build,
    readonly head: Build,
  ) {
    const [before, after] = [base, head].map(({ own }) =>
      own.assets.filter(({ presence }) => presence === 'live'),
    ) as [Asset[], Asset[]];
    const byId = groupBy(after, dbtIdOf);
    const pair = (asset: Asset, other: Asset | undefined): void => {
      if (!other || this.heads.has(asset) || this.bases.has(other)) return;
      this.heads.set(asset, other);
      this.bases.set(other, asset);
    };
    // An export can hold one node for each environment, and then the URN decides.
    for (const asset of before) {
      const [only, rival] = (dbtIdOf(asset) && byId.get(dbtIdOf(asset))) || [];
      pair(asset, rival ? undefined : only);
    }
    for (const asset of before) pair(asset, counterpartIn(head.own, asset));
  }

  headOf(asset: Asset): Asset | undefined {
    return this.heads.get(asset);
  }

  baseOf(asset: Asset): Asset | undefined {
    return this.bases.get(asset);
  }

  /** The base's own copy of an asset of its whole catalog. Undefined for one that lies beyond the project. */
  ownOf(asset: Asset): Asset | undefined {
    return counterpartIn(this.base.own, asset);
  }

  wholeOf(asset: Asset): Asset {
    return this.base.whole.byUrn.get(asset.urn) ?? asset;
  }

  columnIn(asset: Asset, name: string): Column | undefined {
    return lookupOf(asset).find(name);
  }
}
