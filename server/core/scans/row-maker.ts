import { createHash } from 'node:crypto';
import { isPresent, memoize, unique } from '@/engine/base/collections';
import { type AssetSummary, createSummarizer } from '@/engine/catalog/asset-summary';
import type { CatalogDelta } from '@/engine/catalog/catalog-delta';
import { lineageDepthOf } from '@/engine/catalog/graph/lineage-coverage';
import type { Place } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Fix } from '@/engine/findings/fix';
import { proposalOf } from '@/engine/writeback/proposals/proposal';
import {
  type Facets,
  facetsOf,
  type ScannedFinding,
  toScannedFinding,
} from '@/server/core/findings/stored-finding';
import { storableJson } from '@/server/platform/db/storable';
import type { Found } from './detect';

/** A row follows from this, and from the assets that this names. */
export type RowInput = Omit<Found, 'fix'> & { fix: Fix; counted?: Facets };

/** What the rows of one scan were made from. */
export interface MadeRows {
  /** By the finding's id. */
  rows: Map<string, { input: RowInput; urns: readonly string[]; digest: string }>;
  summaries: Map<Asset, AssetSummary>;
}

/** Makes findings' rows, and knows without making it when one would come out as it did in the last scan. */
export class RowMaker {
  readonly made: MadeRows = { rows: new Map(), summaries: new Map() };
  private readonly summarize: (asset: Asset) => AssetSummary;

  constructor(
    private readonly catalog: Catalog,
    private readonly last?: { delta: CatalogDelta; made: MadeRows },
  ) {
    this.summarize = memoize(createSummarizer(catalog), this.made.summaries);
  }

  /** For a finding that will only count some of these places. */
  facetsAt(affected: readonly Place[]): Facets {
    const urns = unique(affected.map(({ asset }) => asset));
    return facetsOf(urns.map((urn) => this.catalog.byUrn.get(urn)).filter(isPresent));
  }

  make(input: RowInput): { json: string; digest: string } {
    const { finding, fix, setAside, scanId, counted } = input;
    // A row has the summary of every asset that it draws on.
    const named = new Set<string>();
    const summarize = (asset: Asset): AssetSummary => {
      named.add(asset.urn);
      return this.summarize(asset);
    };
    const row: ScannedFinding = {
      ...toScannedFinding(finding, this.catalog, summarize, counted),
      proposal: proposalOf(finding, fix, this.catalog, summarize),
      setAside,
      policyScanId: scanId,
    };
    const json = storableJson(row);
    const digest = createHash('sha256').update(json).digest('base64url');
    this.made.rows.set(finding.id, { input, urns: [...named], digest });
    return { json, digest };
  }

  /** Whether the last scan made a row with this digest out of the same things. */
  repeats(input: RowInput, digest: string): boolean {
    const { id } = input.finding;
    const former = this.last?.made.rows.get(id);
    if (
      former?.digest !== digest ||
      !former.urns.every(this.readsAlike) ||
      !this.last?.delta.isSame(input, former.input)
    )
      return false;
    this.made.rows.set(id, { ...former, input });
    return true;
  }

  /** A summary also depends on the asset's namesakes. */
  private readonly readsAlike = memoize((urn: string): boolean => {
    const { catalog, last } = this;
    const asset = catalog.byUrn.get(urn);
    const former = asset && last?.delta.formerOf(asset);
    if (!asset || !former || !last) return false;
    return (
      last.delta.isSame(this.summarize(asset), last.made.summaries.get(former)) &&
      lineageDepthOf(catalog, asset) === lineageDepthOf(last.delta.before, former)
    );
  });
}
