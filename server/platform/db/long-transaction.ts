import type { Database, Transaction } from './database';
import { EmbeddedPool } from './embedded-pool';

export type LongTransaction = <Result>(work: (tx: Transaction) => Promise<Result>) => Promise<Result>;

/** A transaction that keeps no reader waiting for longer than one of its statements, even on one connection. */
export function longTransactionOf({ db, pool }: Pick<Database, 'db' | 'pool'>): LongTransaction {
  if (!(pool instanceof EmbeddedPool)) return (work) => db.$transaction(work);

  return (work) => {
    let letReadersIn: () => Promise<void>;
    let last: Promise<unknown> = Promise.resolve();
    const yielding = db.$extends({
      query: {
        // One at a time, so that no reader comes in while a statement is under way.
        $allOperations({ args, query }) {
          const result = last.then(letReadersIn).then(() => query(args));
          last = result.catch(() => {});
          return result;
        },
      },
    });
    return yielding.$transaction(async (tx) => {
      letReadersIn = await pool.share();
      return work(tx as unknown as Transaction).finally(() => last);
    });
  };
}
