import pLimit, { type LimitFunction } from 'p-limit';

/** For the whole process, since two catalogs may be the same DataHub. */
const queues = new Map<string, { run: LimitFunction; waiting: number }>();

/** DataHub's mutations read an aspect, edit it and write it back unchecked, so two at once would lose one. */
export async function inTurn<Result>(entity: string, task: () => Promise<Result>): Promise<Result> {
  const queue = queues.get(entity) ?? { run: pLimit(1), waiting: 0 };
  queues.set(entity, queue);
  queue.waiting++;
  try {
    return await queue.run(task);
  } finally {
    if (--queue.waiting === 0) queues.delete(entity);
  }
}
