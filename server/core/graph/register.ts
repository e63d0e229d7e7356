import type { RegisterFilter, RegisterPage } from '@/engine/reports/views/register-view';
import type { Caller } from '@/server/core/caller';
import { snapshotOf } from './explore';

type Request = RegisterFilter & { catalogId: string };

export async function listPersonalData(
  caller: Caller,
  { catalogId, ...page }: Request & { cursor: number },
): Promise<RegisterPage> {
  return caller.graph.queries.register(await snapshotOf(caller, catalogId), page);
}

export async function exportPersonalData(caller: Caller, { catalogId, ...filter }: Request): Promise<string> {
  return caller.graph.queries.registerCsv(await snapshotOf(caller, catalogId), filter);
}
