import { isPresent } from '@/engine/base/collections';
import { lookupOf } from '@/engine/catalog/column-lookup';
import type { Place } from '@/engine/catalog/place';
import type { Catalog, Column } from '@/engine/catalog/types';
import { compareTypes } from '@/engine/change/compare-types';
import { grammarOf } from '@/engine/change/diff-schema';
import type { DetectorContext } from '@/engine/findings/detector';
import type { ExplainedChange } from '@/engine/findings/explained';
import type { Impact } from './impact';
import { type PreviousColumn, recall } from './previous-column';
import { placeOfDrift } from './proof';
import type { DriftFamily } from './root-causes';

/** What a finding keeps for the next scan. It forgets a reader that has moved on, whose later changes are its own. */
export function memoryOf(family: DriftFamily, { readers }: Impact, catalog: Catalog): PreviousColumn[] {
  const involved = new Set([...family.map(placeOfDrift), ...readers.map(({ place }) => place)]);
  const mayStillRead = (place: Place): boolean => {
    const column = ownColumnAt(place, catalog);
    return !column || involved.has(column);
  };
  return family.map(({ former }) => ({ ...former, readers: former.readers.filter(mayStillRead) }));
}

/** The changes that have put remembered columns back as they were: a type restored, or a new name given up. */
export function restorationsOf({ catalog, baseline, earlier }: DetectorContext): ExplainedChange[] {
  if (!baseline) return [];
  return earlier
    .flatMap(({ memory }) => recall(memory))
    .flatMap((former) => {
      const column = ownColumnAt({ asset: former.asset, column: former.name }, catalog);
      if (!column) return [];
      const { asset } = column;
      const isRestored = compareTypes(former, column, grammarOf(asset)).verdict === 'same';
      const renamed =
        former.renamed && ownColumnAt({ asset: former.asset, column: former.renamed.to }, baseline);
      return [isRestored ? column : null, renamed]
        .filter(isPresent)
        .map(({ name }): ExplainedChange => ({ asset, column: name, change: 'schema' }));
    });
}

function ownColumnAt({ asset: urn, column: name }: Place, catalog: Catalog): Column | undefined {
  const asset = catalog.byUrn.get(urn);
  const column = asset?.presence === 'live' && name !== null ? lookupOf(asset).find(name) : undefined;
  return column?.isOnlyInAlias ? undefined : column;
}
