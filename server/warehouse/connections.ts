import { LineamentError } from '@/engine/base/errors';
import { dialectOf } from '@/engine/sql/dialects';
import { recordAudit } from '@/server/core/audit/record-audit';
import type { Caller, Services } from '@/server/core/caller';
import { lockCatalog } from '@/server/core/catalogs/lock-catalog';
import type { Catalog } from '@/server/platform/db/generated/client';
import { adapterFor } from './adapters';
import { type FormValues, readForm } from './adapters/form';
import { DEMO_ADDRESS, parseAddress, type WarehouseAddress } from './address';
import { tryLogin } from './guarded-warehouse';

interface OfPlatform {
  catalogId: string;
  platform: string;
}

const bindingOf = ({ catalogId, platform }: OfPlatform): string => `warehouse ${catalogId} ${platform}`;

/** What the browser may know of a platform's connection. */
export async function connectionLabel(
  { db }: Services,
  catalog: Catalog,
  platform: string,
): Promise<string | null> {
  const stored = await db.warehouse.findUnique({
    where: { catalogId_platform: { catalogId: catalog.id, platform } },
  });
  return stored?.label ?? builtIn(catalog, platform)?.label ?? null;
}

export async function addressOf(
  { db, secrets }: Services,
  catalog: Catalog,
  platform: string,
): Promise<WarehouseAddress | null> {
  const key = { catalogId: catalog.id, platform };
  const stored = await db.warehouse.findUnique({ where: { catalogId_platform: key } });
  if (!stored) return builtIn(catalog, platform);
  try {
    return parseAddress(secrets.open(stored.sealedAddress, bindingOf(key)));
  } catch {
    throw new LineamentError(
      'bad-token',
      "The stored connection cannot be decrypted with this console's key. Enter it again.",
    );
  }
}

function builtIn({ kind }: Catalog, platform: string): WarehouseAddress | null {
  return kind === 'demo' && platform === DEMO_ADDRESS.grammar ? DEMO_ADDRESS : null;
}

/** An address, or the form that stands for one. */
export type GivenAddress = string | { signIn: string | null; values: FormValues };

export function readAddress(given: GivenAddress, platform: string): WarehouseAddress & { text: string } {
  const { grammar } = dialectOf(platform);
  const adapter = adapterFor(grammar);
  if (!adapter)
    throw new LineamentError('bad-input', `Lineament cannot connect to ${platform}. Measure by hand.`);
  const text =
    typeof given === 'string'
      ? given
      : adapter.addressOf(readForm(adapter.form, given.signIn, given.values), given.signIn);
  const address = parseAddress(text);
  if (address.grammar !== grammar)
    throw new LineamentError('bad-input', `That is ${address.label}, and these tables are on ${platform}.`);
  return { ...address, text };
}

interface NewConnection extends OfPlatform {
  /** Null removes the connection. */
  address: GivenAddress | null;
  /** For a warehouse that is down or locked just now. */
  isUnchecked?: boolean;
}

/** The address is tried first. It is sealed whole, so its password can never be sent anywhere else. */
export async function saveConnection(
  { db, secrets, actor, home }: Caller,
  { address, isUnchecked, ...key }: NewConnection,
): Promise<void> {
  const parsed = address === null ? null : readAddress(address, key.platform);
  if (parsed && !isUnchecked) await tryLogin(parsed, home);
  await db.$transaction(async (tx) => {
    await lockCatalog(tx, key.catalogId);
    await tx.warehouse.deleteMany({ where: key });
    if (parsed)
      await tx.warehouse.create({
        data: { ...key, label: parsed.label, sealedAddress: secrets.seal(parsed.text, bindingOf(key)) },
      });
    const summary = parsed ? `Connected ${key.platform} to ${parsed.label}` : `Disconnected ${key.platform}`;
    await recordAudit(tx, key.catalogId, actor, [{ action: 'connection', summary }]);
  });
}
