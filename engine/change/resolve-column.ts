import { LineamentError } from '@/engine/base/errors';
import { listOf } from '@/engine/base/prose';
import { squash } from '@/engine/base/words';
import { mention } from '@/engine/catalog/asset-summary';
import { lookupOf } from '@/engine/catalog/column-lookup';
import { assetsCalled, resolveAsset } from '@/engine/catalog/graph/resolve-asset';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';

const MAX_CANDIDATES = 40;

/** Only a table has columns to change, so a chart or a deleted table of the same name is no rival. */
export function resolveTable(catalog: Catalog, reference: string): Asset {
  const [only, rival] = assetsCalled(catalog, reference).filter(
    ({ kind, presence }) => kind === 'dataset' && presence !== 'removed',
  );
  if (only && !rival) return only;
  const asset = resolveAsset(catalog, reference);
  const why = asset.kind === 'dataset' ? 'has been deleted' : `is a ${asset.kind}, which has no columns`;
  throw new LineamentError('bad-input', `${mention(asset)} ${why}.`);
}

export function resolveColumn(table: Asset, name: string): Column {
  const found = lookupOf(table).find(name);
  if (found) return found;
  const names = table.columns.map((column) => column.name);
  const twins = names.filter((other) => other.toLowerCase() === name.toLowerCase());
  if (twins.length > 0)
    throw new LineamentError('ambiguous', `"${name}" matches ${listOf(twins)} in ${mention(table)}.`);

  const similar = names.filter((other) => squash(other).includes(squash(name)));
  const hint =
    similar.length > 0
      ? `These have it in their name: ${listOf(similar, MAX_CANDIDATES)}.`
      : names.length > 0 && `It has ${listOf(names, MAX_CANDIDATES)}.`;
  const caveat =
    !table.hasSchema && 'The catalog holds no schema for it, only the columns that lineage names.';
  throw new LineamentError(
    'not-found',
    [`${mention(table)} has no column "${name}".`, caveat, hint].filter(Boolean).join(' '),
  );
}
