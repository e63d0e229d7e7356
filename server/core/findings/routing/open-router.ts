import * as z from 'zod';
import { roleMay } from '@/engine/base/permissions';
import type { Policy } from '@/engine/policy/policy';
import { rootAssetSchema } from '@/engine/routing/root-asset';
import { createRouter } from '@/engine/routing/router';
import { whoMaySee } from '@/server/core/catalogs/catalog-access';
import { nameOf } from '@/server/platform/actors';
import type { Db, Transaction } from '@/server/platform/db/database';
import type { Finding, User } from '@/server/platform/db/generated/client';
import { fromJson, storableJson } from '@/server/platform/db/storable';

const groupsSchema = z.record(z.string(), z.array(z.string()));

export type OwnerGroups = z.output<typeof groupsSchema>;
export type RoutableRow = Pick<Finding, 'id' | 'detector' | 'asset'> & { root: unknown };

export interface Assignment {
  id: string;
  assigneeId: string;
  /** To whom and why, for its history. */
  note: string;
}

/** Leaves out the findings that have nobody to go to. */
export type Router = (rows: readonly RoutableRow[]) => Assignment[];

/** The members who may be given a catalog's findings: they can see it, and can decide on them. */
export async function whoCanAct(db: Db | Transaction, catalogId: string): Promise<User[]> {
  return (await whoMaySee(db, catalogId)).filter(({ role }) => roleMay(role, 'triage'));
}

/** Null where there is no team. Under the catalog's lock, nobody loses their right before the routes are saved. */
export async function openRouter(
  db: Db | Transaction,
  catalogId: string,
  routing: Policy['routing'],
): Promise<Router | null> {
  const members = await whoCanAct(db, catalogId);
  if (members.length === 0) return null;
  const stored = await db.ownerGroups.findUnique({ where: { catalogId } });
  const route = createRouter(routing, members, fromJson(groupsSchema, stored?.members ?? {}));
  return (rows) =>
    rows.flatMap(({ id, detector, asset, root }) => {
      const found = root ? route({ detector, asset, root: fromJson(rootAssetSchema, root) }) : null;
      return found
        ? { id, assigneeId: found.member.id, note: `Routed to ${nameOf(found.member)}, ${found.why}.` }
        : [];
    });
}

export async function saveOwnerGroups(
  tx: Transaction,
  catalogId: string,
  groups: OwnerGroups,
): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO "OwnerGroups" ("catalogId", members) VALUES (${catalogId}, ${storableJson(groups)}::jsonb)
    ON CONFLICT ("catalogId") DO UPDATE SET members = excluded.members WHERE "OwnerGroups".members <> excluded.members`;
}
