import { dateShardsOf } from '@/engine/catalog/date-shards';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { NotChecked } from '@/engine/findings/finding';

/** Stands for a detector in `notChecked`, where the cause lies in the source as a whole. */
const SOURCE = 'source';

const isLiveDataset = ({ kind, presence }: Asset): boolean => kind === 'dataset' && presence === 'live';

/** Says so if most datasets have vanished or lost their schemas, as with a partial export or a narrower token. */
export function describeLoss(catalog: Catalog, baseline: Catalog | null): string | null {
  const had = baseline?.assets.filter(isLiveDataset) ?? [];
  const lost = had.filter(({ urn, aliases, hasSchema }) => {
    const now = [urn, ...aliases].map((one) => catalog.byUrn.get(one)).find(Boolean);
    // Date shards expire by design, and the newer ones stand for them.
    if (!now || now.presence === 'absent') return !dateShardsOf(catalog).ofUrn(urn);
    return now.presence === 'live' && hasSchema && !now.hasSchema;
  });
  // A share, because the screens count a dbt model and its table as two datasets, and this as one.
  const percent = Math.floor((100 * lost.length) / had.length);
  return lost.length * 2 > had.length
    ? `The source now lacks ${percent}% of the datasets that it had, or their columns.`
    : null;
}

/** No detector complains about what is not there, so an emptied source would pass for a clean one. */
export function sourceGaps(catalog: Catalog, baseline: Catalog | null): NotChecked[] {
  const isEmpty = !catalog.assets.some(isLiveDataset);
  const reason = describeLoss(catalog, baseline) ?? (isEmpty && 'The source holds no datasets.');
  return reason ? [{ detector: SOURCE, reason, assets: [] }] : [];
}
