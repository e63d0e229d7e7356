import { randomBytes } from 'node:crypto';
import { LineamentError } from '@/engine/base/errors';
import { wordsOf } from '@/engine/base/words';
import { type AuditDraft, recordAudit } from '@/server/core/audit/record-audit';
import type { Caller } from '@/server/core/caller';
import { addDemoSignOff } from '@/server/core/record/demo-sign-off';
import { addScan } from '@/server/core/scans/request-scan';
import type { Db } from '@/server/platform/db/database';
import { type Catalog, Prisma } from '@/server/platform/db/generated/client';
import { normalizeAddress } from '@/server/sources/datahub/address';
import type { Connection } from '@/server/sources/datahub/client';
import { type Diagnosis, diagnose } from '@/server/sources/datahub/diagnose';
import { requireTeam, WAS_LIMITED } from './catalog-access';
import { FORM_RETRY, storedConnection } from './connection';
import { requireCatalog } from './lock-catalog';

interface Naming {
  name: string;
  webUrl?: string | null;
}

interface NewCatalog extends Naming {
  /** Only admins see it, from its first scan on. */
  isLimited?: boolean;
}

export function testConnection(_caller: Caller, { url, token }: Connection): Promise<Diagnosis> {
  return diagnose({ url, token, retry: FORM_RETRY }, { sample: true });
}

/** Saves a DataHub and starts its first scan. Returns the catalog's id. */
export function connectCatalog(
  caller: Caller,
  { url, token, ...naming }: NewCatalog & Connection,
): Promise<string> {
  return create(caller, naming, { kind: 'datahub', ...storedConnection({ url, token }, caller.secrets) });
}

export function importCatalog(
  caller: Caller,
  { uploadIds, ...naming }: NewCatalog & { uploadIds: string[] },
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

async function create(
  caller: Caller,
  { name, webUrl, isLimited }: NewCatalog,
  source: Pick<Catalog, 'kind' | 'url' | 'sealedToken'>,
  uploadIds?: string[],
): Promise<string> {
  const { db, actor } = caller;
  if (isLimited) await requireTeam(db);
  const id = await newId(db, name);
  const data = { id, name, webUrl: webAddress(webUrl), isLimited, createdBy: actor.name, ...source };
  const scanId = await db.$transaction(async (tx) => {
    await tx.catalog.create({ data });
    if (isLimited) await recordAudit(tx, id, actor, [{ action: 'access', summary: WAS_LIMITED }]);
    return addScan(tx, actor, { catalogId: id, uploadIds });
  });
  await caller.queue.send('scan', scanId);
  return id;
}

/** A removed catalog's trail is kept under its id, which is therefore never given again. */
async function newId(db: Db, name: string): Promise<string> {
  const slug = wordsOf(name)
    .filter((word) => /^\w+$/.test(word))
    .join('-')
    .slice(0, 40);
  const id = `${slug || 'catalog'}-${randomBytes(3).toString('hex')}`;
  return (await db.removedCatalog.count({ where: { id } })) > 0 ? newId(db, name) : id;
}

function webAddress(webUrl: string | null | undefined): string | null {
  return webUrl ? normalizeAddress(webUrl) : null;
}
