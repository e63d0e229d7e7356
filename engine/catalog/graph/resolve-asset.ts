import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import { factsOf } from '@/engine/catalog/aspects/urn';
import { isCalled } from '@/engine/catalog/column-references';
import type { Asset, Catalog } from '@/engine/catalog/types';

const MAX_CANDIDATES = 20;

const namesOf = (asset: Asset): string[] =>
  [asset.urn, ...asset.aliases].map((urn) => factsOf(urn).name.toLowerCase());

/** The assets that a URN, a name or the end of a qualified name may stand for. */
export function assetsCalled(catalog: Catalog, reference: string): Asset[] {
  const exact = catalog.byUrn.get(reference);
  if (exact || reference.startsWith('urn:li:')) return exact ? [exact] : [];
  return catalog.assets.filter((asset) => isCalled(asset, reference));
}

export function resolveAsset(catalog: Catalog, reference: string): Asset {
  const wanted = reference.toLowerCase();
  const matches = assetsCalled(catalog, reference);
  if (matches.length === 1 && matches[0]) return matches[0];
  if (matches.length > 1) {
    throw new LineamentError(
      'ambiguous',
      `"${reference}" matches ${count(matches.length, 'asset')}. Give one of these URNs:${listUrns(matches)}`,
    );
  }
  const similar = catalog.assets.filter((asset) => namesOf(asset).some((name) => name.includes(wanted)));
  const hint = similar.length > 0 ? ` These have it in their name:${listUrns(similar)}` : '';
  throw new LineamentError('not-found', `No asset is called "${reference}".${hint}`);
}

function listUrns(assets: Asset[]): string {
  const lines = assets.slice(0, MAX_CANDIDATES).map(({ urn }) => urn);
  if (assets.length > MAX_CANDIDATES) lines.push(`and ${assets.length - MAX_CANDIDATES} more`);
  return lines.map((line) => `\n  ${line}`).join('');
}
