import { randomBytes } from 'node:crypto';
import { LineamentError } from '@/engine/base/errors';
import { wordsOf } from '@/engine/base/words';
import { type AuditDraft, recordAudit } from '@/server/core/audit/record-audit';
import { recordTeamEvent } from '@/server/core/audit/team-log';
import type { Caller, InCatalog } from '@/server/core/caller';
import { addDemoSignOff } from '@/server/core/record/demo-sign-off';
import { requestScan } from '@/server/core/scans/request-scan';
import { lastGoodScan } from '@/server/core/scans/scan-state';
import { type Catalog, Prisma } from '@/server/platform/db/generated/client';
import { normalizeAddress } from '@/server/sources/datahub/address';
import type { Connection } from '@/server/sources/datahub/client';
import { type Diagnosis, diagnose } from '@/server/sources/datahub/diagnose';
import { FORM_RETRY, storedConnection } from './connection';
import { requireCatalog } from './lock-catalog';

interface Naming {
  name: string;
  webUrl?: string | null;
}

export function testConnection(_caller: Caller, { url, token }: Connection): Promise<Diagnosis> {
  return diagnose({ url, token, retry: FORM_RETRY }, { sample: true });
}

/** Saves a DataHub and starts its first scan. Returns the catalog's id. */
export function connectCatalog(
  caller: Caller,
  { url, token, ...naming }: Naming & Connection,
): Promise<string> {
  return create(caller, naming, { kind: 'datahub', ...storedConnection({ url, token }, caller.secrets) });
}

export function importCatalog(
  caller: Caller,
  { uploadIds, ...naming }: Naming & { uploadIds: string[] },
): Promise<string> {
  return create(caller, naming, { kind: 'export', url: null, sealedToken: null }, uploadIds);
}

export async function addDemoCatalog(caller: Caller): Promise<string> {
  const id = await create(caller, { name: 'Demo' }, { kind: 'demo', url: null, sealedToken: null });
  await addDemoSignOff(caller.db, id);
  return id;
}

/** An absent token stays as it is, but is never carried over to a new address. */
export async function updateCatalog(
  { db, secrets, actor }: Caller,
  { catalogId, name, webUrl, url, token }: Naming & Partial<Connection> & { catalogId: string },
): Promise<void> {
  const catalog = requireCatalog(await db.catalog.findUnique({ where: { id: catalogId } }));
  const address = catalog.kind === 'datahub' ? normalizeAddress(url ?? catalog.url ?? '') : null;
  if (address !== catalog.url && catalog.sealedToken && !token) {
    throw new LineamentError(
      'bad-token',
      'Enter the token again: a stored token is never sent to a new address.',
    );
  }
  const link = webAddress(webUrl);
  const connection =
    address && (token || address !== catalog.url)
      ? storedConnection(await working({ url: address, token }), secrets)
      : {};
  const summaries = [
    name !== catalog.name && `Renamed the catalog from ${catalog.name} to ${name}`,
    address !== catalog.url && `Moved the connection from ${catalog.url} to ${address}`,
    address && token && 'Replaced the DataHub token',
    link !== catalog.webUrl && `Set the address of DataHub's pages to ${link ?? 'none'}`,
  ];
  await db.$transaction(async (tx) => {
    await tx.catalog.update({ where: { id: catalogId }, data: { name, webUrl: link, ...connection } });
    // The new connection may be allowed what the old one was refused.
    if ('url' in connection)
      await tx.changeFeed.updateMany({ where: { catalogId }, data: { problem: null, retryAt: null } });
    // Even on a return to an earlier address, since the last scan may be of another.
    if (address !== catalog.url)
      await tx.changeFeed.updateMany({
        where: { catalogId },
        data: { position: Prisma.DbNull, scanId: null },
      });
    const entries = summaries.flatMap((summary): AuditDraft[] =>
      summary ? [{ action: 'connection', summary }] : [],
    );
    await recordAudit(tx, catalogId, actor, entries);
  });
}

/** A stored token is never shown, so one that a typing error replaced could not be put back. */
async function working(connection: Connection): Promise<Connection> {
  const { checks } = await diagnose({ ...connection, retry: FORM_RETRY }, { sample: true });
  const failed = checks.find(({ status }) => status === 'failed');
  if (failed) throw new LineamentError('bad-input', `${failed.message} Nothing was changed.`);
  return connection;
}

/** Removes the catalog's findings, decisions and stored files. DataHub is not touched. */
export async function removeCatalog({ db, graph, actor }: Caller, { catalogId }: InCatalog): Promise<void> {
  const scan = await lastGoodScan(db, catalogId);
  await db.$transaction(async (tx) => {
    const catalog = await tx.catalog.findUnique({ where: { id: catalogId }, select: { name: true } });
    await tx.catalog.deleteMany({ where: { id: catalogId } });
    // Its own audit trail goes with it.
    if (catalog) await recordTeamEvent(tx, actor, `Removed the catalog ${catalog.name}`);
  });
  await graph.forget(scan?.snapshotId);
}

async function create(
  caller: Caller,
  { name, webUrl }: Naming,
  source: Pick<Catalog, 'kind' | 'url' | 'sealedToken'>,
  uploadIds?: string[],
): Promise<string> {
  const slug = wordsOf(name)
    .filter((word) => /^\w+$/.test(word))
    .join('-')
    .slice(0, 40);
  const id = `${slug || 'catalog'}-${randomBytes(3).toString('hex')}`;
  await caller.db.catalog.create({
    data: { id, name, webUrl: webAddress(webUrl), createdBy: caller.actor.name, ...source },
  });
  try {
    await requestScan(caller, { catalogId: id, uploadIds });
  } catch (error) {
    await caller.db.catalog.delete({ where: { id } });
    throw error;
  }
  return id;
}

function webAddress(webUrl: string | null | undefined): string | null {
  return webUrl ? normalizeAddress(webUrl) : null;
}
