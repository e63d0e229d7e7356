import { isPresent, unique } from '@/engine/base/collections';
import type { CatalogParts } from './sql-lineage';
import type { Script } from './sql-scripts';
import type { ScriptContext } from './table-finder';
import type { Asset } from './types';

/** Where a script stands among a catalog's assets. */
export interface PlacedScript {
  /** The asset that its blind spots are listed under. */
  subject: Asset;
  built: Asset | undefined;
  scriptContext: ScriptContext;
}

/** Undefined for a script that belongs to no asset, or to one that has been removed. */
export function placeScript(
  script: Script,
  { assetFor, lineage }: Pick<CatalogParts, 'assetFor' | 'lineage'>,
): PlacedScript | undefined {
  const find = (urns: string[]): Asset[] => unique(urns.map(assetFor).filter(isPresent));
  const [builds, touches] = [find(script.builds), find(script.touches)];
  const built = builds.length === 1 ? builds[0] : undefined;
  const subject = find([script.holder])[0] ?? builds[0] ?? touches.at(-1);
  if (!subject || subject.presence === 'removed') return undefined;
  const sources = built ? lineage.sourcesOf(built) : [];
  const neighbours = new Set([...builds, ...touches, ...sources]);
  return {
    subject,
    built,
    scriptContext: { home: builds[0] ?? touches[0], platform: script.platform, neighbours },
  };
}
