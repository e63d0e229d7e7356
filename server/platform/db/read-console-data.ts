import { LineamentError } from '@/engine/base/errors';
import { clientOf, type Db } from './database';
import { inTransaction } from './migrate';
import { thisRelease } from './release';
import { requireRelease, type Store, withStoredData } from './stored-data';

/** For a command that queries a console's data, whether or not the console runs. The task must write nothing. */
export function readConsoleData<Result>(store: Store, task: (db: Db) => Promise<Result>): Promise<Result> {
  return withStoredData(store, async (pool) => {
    const { migrations } = await inTransaction(pool, (client) => requireRelease(client, store));
    if (thisRelease().migrations.every((name) => migrations.includes(name))) return task(clientOf(pool));
    throw new LineamentError(
      'conflict',
      "The console's data is of an earlier release. Start the console of this release once, which upgrades it.",
    );
  });
}
