import { ownColumnAt } from '@/engine/catalog/column-lookup';
import type { Place } from '@/engine/catalog/place';
import type { Catalog } from '@/engine/catalog/types';
import type { DetectorContext } from '@/engine/findings/detector';
import type { Impact } from './impact';
import { type PreviousColumn, recall } from './previous-column';
import { placeOfDrift } from './proof';
import type { DriftFamily } from './root-causes';

/** What a finding keeps for the next scan. It forgets a reader that has moved on, whose later changes are its own. */
export function memoryOf(family: DriftFamily, { readers }: Impact, catalog: Catalog): PreviousColumn[] {
  const involved = new Set([...family.map(placeOfDrift), ...readers.map(({ place }) => place)]);
  const mayStillRead = ({ asset, column: name }: Place): boolean => {
    const column = name === null ? undefined : ownColumnAt(catalog, asset, name);
    return !column || involved.has(column);
  };
  return family.map(({ former }) => ({ ...former, readers: former.readers.filter(mayStillRead) }));
}

/** Both detectors read both memories, since a drift passes from one to the other as a contract is broken or mended. */
export function rememberedColumns({ earlierOf }: DetectorContext): PreviousColumn[] {
  return [...earlierOf('schema-drift'), ...earlierOf('contract-violation')].flatMap(({ memory }) =>
    recall(memory),
  );
}
