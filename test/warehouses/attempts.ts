// An adapter by itself, with no guard before it.
import { parseAddress } from '@/server/warehouse/address';

/** Logs in, runs the task with the connection and its limits, and logs out. */
export async function connected(address, task, given = {}) {
  const limits = { signal: new AbortController().signal, timeoutMs: 60_000, maxBytes: 1e9, ...given };
  const connection = await parseAddress(address).connect({ timeoutMs: limits.timeoutMs, home: '' });
  try {
    return await task(connection, limits);
  } finally {
    await connection.close();
  }
}

export const query = (address, sql, limits?) =>
  connected(address, (connection, all) => connection.run(sql, all), limits);

export const login = (address, limits?) => connected(address, () => {}, limits);
