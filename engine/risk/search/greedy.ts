import { uniqueBy } from '@/engine/base/collections';
import { type Levels, lossAt, type SearchSpace, topOf } from './space';

/**
 * For more combinations than can be listed: good ones, with no proof that they are the best. From the coarsest,
 * it takes back the costliest step for as long as the target holds, once for each column as the first to be freed.
 */
export async function searchGreedily(space: SearchSpace, wanted: number): Promise<Levels[]> {
  const columns = [...space.losses.keys()];
  const answers = new Map<string, boolean>();
  const found: Levels[] = [];
  const passes = async (levels: Levels): Promise<boolean> => {
    const answer = answers.get(String(levels)) ?? (await space.passes(levels, found.length / columns.length));
    answers.set(String(levels), answer);
    return answer;
  };
  const descend = async (start: Levels, allowed: readonly number[]): Promise<Levels> => {
    let levels = start;
    const lowered = (column: number): Levels => levels.with(column, (levels[column] ?? 0) - 1);
    // A step that fails once fails from every finer combination too, so its column is closed for good.
    let open = allowed.filter((column) => levels[column] !== 0);
    while (open.length > 0) {
      const column = open.reduce((a, b) => (lossAt(space, lowered(b)) < lossAt(space, lowered(a)) ? b : a));
      const isLowered = await passes(lowered(column));
      if (isLowered) levels = lowered(column);
      if (!isLowered || levels[column] === 0) open = open.filter((other) => other !== column);
    }
    return levels;
  };

  const top = topOf(space);
  if (!(await passes(top))) return [];
  for (const first of columns) found.push(await descend(await descend(top, [first]), columns));
  return uniqueBy(found, String)
    .sort((a, b) => lossAt(space, a) - lossAt(space, b))
    .slice(0, wanted);
}
