import { uniqueBy } from '@/engine/base/collections';
import { walk } from '@/engine/catalog/graph/walk';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import { firstHit, type Hit } from './hit';
import { type Readings, readingsOf } from './readings';

/** An ephemeral dbt model, whose SQL runs as a part of each reader's. */
export function isInlined({ customProperties }: Asset): boolean {
  return customProperties.materialization === 'ephemeral';
}

/** The readers of a broken ephemeral model that use none of its broken columns. They fail all the same. */
export function inliningReaders(catalog: Catalog, reached: ReadonlyMap<Vertex, Hit>): Hit[] {
  const broken = [...reached.values()].filter(({ effect }) => effect === 'hard-break');
  const assets = new Set(broken.map(({ at }) => assetOf(at)));
  return uniqueBy(broken, ({ at }) => assetOf(at))
    .filter(({ at, isDirect }) => isDirect && isInlined(assetOf(at)))
    .flatMap((hit) =>
      inlinersOf(readingsOf(catalog), assetOf(hit.at))
        .filter((reader) => !assets.has(reader))
        .map((reader) =>
          firstHit(hit, reader, 'hard-break', `Its SQL takes in that of ${assetOf(hit.at).name}.`),
        ),
    );
}

function inlinersOf(readings: Readings, model: Asset): Asset[] {
  const next = (asset: Asset): Asset[] => (isInlined(asset) ? readings.readersOf(asset) : []);
  return [...walk(next(model), next).keys()].filter((reader) => !isInlined(reader));
}

/**
 * Among dbt's models, makes those direct that it fails on. It skips a model once one of its ancestors has failed,
 * and meets the fault of an ephemeral model in that model's readers.
 */
export function markFailingModels(readings: Readings, hits: Hit[]): Hit[] {
  const isBehindInlined = ({ from }: Hit): boolean =>
    from !== null && isInlined(assetOf(from.at)) && (from.isDirect || isBehindInlined(from));
  for (const hit of hits.filter((each) => !isInlined(assetOf(each.at)) && isBehindInlined(each)))
    hit.isDirect = true;
  const first = hits.filter(
    ({ at, effect, isDirect }) =>
      isDirect && effect === 'hard-break' && assetOf(at).customProperties.dbt_unique_id !== undefined,
  );
  const failing = new Set(first.map(({ at }) => assetOf(at)).filter((model) => !isInlined(model)));
  const skipped = walk(
    failing.size < 2 ? [] : [...failing].flatMap((model) => readings.readersOf(model)),
    (asset) => readings.readersOf(asset),
  );
  for (const hit of first) hit.isDirect = !skipped.has(assetOf(hit.at));
  return hits;
}
