import type { Site } from '@/engine/catalog/dbt/site';
import { lineOfName } from '@/engine/catalog/dbt/sites/words';
import { assetOf, isColumn } from '@/engine/catalog/place';
import type { Asset } from '@/engine/catalog/types';
import type { Hit } from './impact/hit';
import type { Location } from './review';

/** A site, and the column that brings it into an answer. */
export type SiteUse = Site & { column: string };

/** Says where things are written in a dbt project. */
export interface Locator {
  /** At the first line that has one of the words. */
  asset(asset: Asset, words: readonly string[]): Location | undefined;
  site(use: SiteUse): Location;
}

/** The line of the column within the site's code, or of the site itself. */
export function lineInCode({ line, words, column }: SiteUse): number | undefined {
  return line && line + (lineOfName(words ?? '', column) ?? 0);
}

/** As far as a manifest alone says, which holds no line of a YAML file. */
export const MANIFEST_LOCATOR: Locator = {
  asset: ({ customProperties: { dbt_file_path: file } }) => (typeof file === 'string' ? { file } : undefined),
  site(use) {
    const line = use.sharesFile ? undefined : lineInCode(use);
    return { file: use.file, ...(line && { line }) };
  },
};

/** What lies further downstream needs no edit. */
export function locateHit({ at, from, effect, site }: Hit, locator: Locator): Location | undefined {
  if (site) return locator.site(site);
  if (from?.effect !== null || effect === 'unconfirmed') return undefined;
  return locator.asset(assetOf(at), isColumn(from.at) ? from.at.name.split('.').slice(-1) : []);
}
