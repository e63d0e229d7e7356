import { groupBy } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import { textsOf } from './answers';
import { promptOf } from './prompt';
import type { Task } from './task';

/** Shorter ones recur by chance. */
const MIN_LETTERS = 20;
const MAX_REPEATS = 2;

/** A small model that is held to a schema fills it with loops, or with the description of each field. */
export function checkBabble(task: Task, answer: unknown): string | null {
  const { prose } = textsOf(answer);
  const isLong = ({ length }: string): boolean => length >= MIN_LETTERS;
  const instructions = squash(promptOf(task).system);
  if (prose.map(squash).some((text) => isLong(text) && instructions.includes(text)))
    return 'It only repeats its instructions.';
  const sentences = prose
    .flatMap((text) => text.split(/[.!?]\s/))
    .map(squash)
    .filter(isLong);
  const isLooping = [...groupBy(sentences, String).values()].some(({ length }) => length > MAX_REPEATS);
  return isLooping ? 'It says the same thing over and over.' : null;
}
