import { groupBy, unique } from '@/engine/base/collections';
import { code } from '@/engine/base/untrusted-text';
import { answerableOwners } from '@/engine/catalog/asset-summary';
import { assetOf, isColumn } from '@/engine/catalog/place';
import { platformName } from '@/engine/catalog/platforms';
import type { Asset, Vertex } from '@/engine/catalog/types';

/** How catalog text is made harmless in the file at hand. */
type Quote = (text: string) => string;

export function fullName(asset: Asset): string {
  return `${platformName(asset.platform)} ${asset.kind === 'dataset' ? asset.qualifiedName : asset.name}`;
}

export function dbtFileOf({ customProperties }: Asset): string | null {
  return typeof customProperties.dbt_file_path === 'string' ? customProperties.dbt_file_path : null;
}

/** A line for each asset among the places: its name, its columns, the file that defines it and whom to tell. */
export function contactLines(places: readonly Vertex[], quote: Quote = code): string[] {
  return [...groupBy(places, assetOf)].map(([asset, own]) => {
    const columns = own.filter(isColumn).map(({ name }) => quote(name));
    const owners = unique(answerableOwners(asset).map(({ name }) => quote(name)));
    const file = dbtFileOf(asset);
    return [
      quote(fullName(asset)),
      columns.length > 0 ? ` (${columns.join(', ')})` : '',
      file ? `, in ${quote(file)}` : '',
      owners.length > 0 ? `, owned by ${owners.join(', ')}` : ', with no owner',
    ].join('');
  });
}

/** Nothing, where there are no items. */
export function checklist(heading: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : [`## ${heading}`, items.map((item) => `- [ ] ${item}`).join('\n')];
}

export function markdown(...blocks: (string | string[])[]): string {
  return `${blocks.flat().join('\n\n')}\n`;
}
