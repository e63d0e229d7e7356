import { uniqueBy } from '@/engine/base/collections';
import { searchGreedily } from './greedy';
import { Lattice } from './lattice';
import { searchOptimally } from './optimal';
import { combinationsIn, isFiner, type Levels, lossAt, type SearchSpace, topOf } from './space';

// Where each question costs a scan of the table, many are asked at once. The ordinary searches are rehearsed,
// with a guess for each answer that is not known yet. What they asked is then counted, and they are rehearsed
// again. A rehearsal that needed no guess is the real search, so a wrong guess costs time and changes no result.

export interface BatchSpace extends Pick<SearchSpace, 'losses'> {
  /** Whether each combination reaches the target. The coarsest is taken to, and is never asked. */
  passEach(batch: readonly Levels[]): Promise<boolean[]>;
}

export interface BatchLimits {
  batches: number;
  batchSize: number;
  wanted: number;
  /** False where there are too many combinations to list. */
  isExact: boolean;
}

interface Answer {
  levels: Levels;
  passes: boolean;
}

class BatchIsFull extends Error {}

/** Resolves to whether the passing combination of least loss is certainly among those that it asked about. */
export async function searchInBatches(space: BatchSpace, limits: BatchLimits): Promise<boolean> {
  const answers: Answer[] = [{ levels: topOf(space), passes: true }];
  for (let spent = 0; ; spent++) {
    const { guessed, isBestKnown } = await rehearse(space, answers, limits);
    if (guessed.length === 0 || spent === limits.batches) return isBestKnown;
    const batch = spent === 0 ? uniqueBy([...openingOf(space, limits), ...guessed], String) : guessed;
    const asked = batch.slice(0, limits.batchSize);
    const results = await space.passEach(asked);
    answers.push(...asked.map((levels, at) => ({ levels, passes: results[at] ?? false })));
  }
}

async function rehearse(
  { losses }: BatchSpace,
  answers: readonly Answer[],
  { batchSize, wanted, isExact }: BatchLimits,
): Promise<{ guessed: Levels[]; isBestKnown: boolean }> {
  // The more that is lost, the larger the groups. So the guess is that the best answer so far cannot be beaten.
  const least = Math.min(
    ...answers.filter(({ passes }) => passes).map(({ levels }) => lossAt({ losses }, levels)),
  );
  const guessed = new Map<string, Levels>();
  const space: SearchSpace = {
    losses,
    async passes(levels) {
      const known = answers.find((answer) =>
        answer.passes ? isFiner(answer.levels, levels) : isFiner(levels, answer.levels),
      );
      if (known) return known.passes;
      if (guessed.size === batchSize) throw new BatchIsFull();
      guessed.set(String(levels), levels);
      return lossAt(space, levels) >= least;
    },
  };
  let isBestKnown = false;
  try {
    if (isExact) {
      // The best comes first, so that it is settled even if the batches do not last for the runners-up.
      await searchOptimally(space, 1);
      isBestKnown = guessed.size === 0;
    }
    await (isExact ? searchOptimally : searchGreedily)(space, wanted);
  } catch (error) {
    if (!(error instanceof BatchIsFull)) throw error;
  }
  return { guessed: [...guessed.values()], isBestKnown };
}

/** Everything, where one batch holds it. */
function openingOf(space: BatchSpace, { batchSize }: BatchLimits): Levels[] {
  if (combinationsIn(space) - 1 > batchSize) return pathThrough(space);
  const lattice = new Lattice(space.losses.map(({ length }) => length));
  return Array.from({ length: lattice.size - 1 }, (_, node) => lattice.levelsOf(node));
}

/** From the finest to just below the coarsest, by the cheapest step each time. It shows roughly where the border is. */
function pathThrough(space: Pick<SearchSpace, 'losses'>): Levels[] {
  const top = topOf(space);
  const path: Levels[] = [];
  for (let levels: Levels = top.map(() => 0); !isFiner(top, levels); ) {
    path.push(levels);
    const from = levels;
    levels = from
      .flatMap((level, column) => (level === top[column] ? [] : [from.with(column, level + 1)]))
      .reduce((a, b) => (lossAt(space, b) < lossAt(space, a) ? b : a));
  }
  return path;
}
