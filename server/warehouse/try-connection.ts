import { LineamentError } from '@/engine/base/errors';
import type { Caller } from '@/server/core/caller';
import { withChecker } from '@/server/sources/sql/sql-checker';
import { type GivenAddress, readAddress } from './connections';
import { GuardedWarehouse, tryLogin } from './guarded-warehouse';
import { type OfTable, settingOf } from './measure-table';

export interface ConnectionTrial {
  label: string;
  /** Why the table cannot be read there. Null if it can. */
  tableFault: string | null;
}

/** Logs in and looks for the table, and saves nothing. A wrong address and a refused login throw. */
export async function tryConnection(
  caller: Caller,
  { address: given, ...reference }: OfTable & { address: GivenAddress },
  signal?: AbortSignal,
): Promise<ConnectionTrial> {
  const { table, policy } = await settingOf(caller, reference);
  const address = readAddress(given, table.platform);
  const { label, grammar } = address;
  await tryLogin(address, caller.home);
  return withChecker(async (checker) => {
    const warehouse = new GuardedWarehouse(address, {
      ...policy.warehouse,
      home: caller.home,
      checker,
      signal,
    });
    try {
      await warehouse.find({ table, grammar, relation: table.relation });
      return { label, tableFault: null };
    } catch (error) {
      if (!(error instanceof LineamentError)) throw error;
      return { label, tableFault: error.message };
    } finally {
      await warehouse.close();
    }
  });
}
