import { groupBy, unique } from '@/engine/base/collections';
import type { HookRead } from '@/engine/catalog/dbt/site';
import { wordsIn } from '@/engine/catalog/dbt/sites/words';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { type Doubt, namesOf, type Reached } from './doubts';

/** dbt's hooks are not in lineage, so one that reads the data may take it anywhere. */
export function doubtsOfHooks(
  { project, byUrn }: Catalog,
  findReached: () => readonly Reached[],
  leadsToForbidden: (asset: Asset) => boolean,
): Doubt[] {
  if (![...project.values()].some(({ hookReads }) => hookReads)) return [];
  const mayMatter = ({ target }: HookRead): boolean => {
    const table = target === undefined ? undefined : byUrn.get(target);
    return !table || leadsToForbidden(table);
  };
  const reads = findReached().flatMap((reached) =>
    (project.get(reached.asset)?.hookReads ?? [])
      .filter((read) => mayMatter(read) && takesData(read, reached))
      .map(({ hook }) => ({ hook, asset: reached.asset })),
  );
  return [...groupBy(reads, ({ hook }) => hook)].map(([hook, own]) => {
    const assets = unique(own.map(({ asset }) => asset));
    const reason = `${hook} reads the data in ${namesOf(assets)}, and Lineament does not follow what hooks write. Make it a model, or add an exception for what it reads.`;
    return { reason, assets, reached: assets };
  });
}

/** In a table whose people were picked by the data, any column has it. */
function takesData({ words, takesAll }: HookRead, { steps }: Reached): boolean {
  return (
    takesAll ||
    steps
      .flatMap(({ at }) => (isColumn(at) ? at : at.columns))
      .some(({ name }) => wordsIn(name).every((word) => words.includes(word)))
  );
}
