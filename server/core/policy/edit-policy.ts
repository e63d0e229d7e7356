import { LineamentError } from '@/engine/base/errors';
import { fieldUrn } from '@/engine/catalog/aspects/urn';
import { DETECTORS } from '@/engine/detectors';
import { type Correction, describeCorrection, withCorrection } from '@/engine/policy/corrections';
import { type DeclaredKey, describeKey, withKey } from '@/engine/policy/declared-keys';
import { describeException, withExceptions } from '@/engine/policy/edit-exceptions';
import type { Exception } from '@/engine/policy/exception-policy';
import { differences, type Policy, policySchema } from '@/engine/policy/policy';
import { faultsOf } from '@/engine/policy/policy-form';
import { faultsOfRules } from '@/engine/routing/rule-faults';
import type { PolicyEffect, ScanHistory } from '@/engine/scan/policy-effect';
import type { Caller, InCatalog, Services } from '@/server/core/caller';
import { lockCatalog, requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { measurementsOf } from '@/server/core/findings/stored-measurement';
import { askGraph } from '@/server/core/graph/explore';
import type { Transaction } from '@/server/platform/db/database';
import { storableCopy } from '@/server/platform/db/storable';
import { policyOf, revisePolicy } from './catalog-policy';

export interface PolicyView {
  policy: Policy;
  version: number;
}

type NamedColumn = Pick<Correction, 'asset' | 'column'>;

function parseDraft(draft: unknown): Policy {
  const stored = storableCopy(draft ?? {});
  refuse(faultsOf(stored));
  const policy = policySchema.parse(stored);
  refuse(faultsOfRules(policy.routing.rules, DETECTORS));
  return policy;
}

function refuse(faults: readonly string[]): void {
  if (faults.length > 0) throw new LineamentError('bad-input', faults.join(' '));
}

/** With no catalog, the console's own. */
export async function getPolicy(caller: Services, { catalogId }: Partial<InCatalog>): Promise<PolicyView> {
  if (catalogId === undefined) return { policy: caller.policy, version: 0 };
  const catalog = requireCatalog(await caller.db.catalog.findUnique({ where: { id: catalogId } }));
  return { policy: policyOf(catalog, caller), version: catalog.policyVersion };
}

/** Which findings of the last scan's catalog a draft would add or remove. */
export async function previewPolicy(
  caller: Caller,
  { catalogId, draft }: InCatalog & { draft: unknown },
): Promise<PolicyEffect> {
  const after = parseDraft(draft);
  const { policy: before } = await getPolicy(caller, { catalogId });
  return askGraph(caller, catalogId, 'policyEffect', {
    before,
    after,
    ...(await historyOf(caller, catalogId)),
  });
}

/** What a trial scan must know to agree with a real one. */
export async function historyOf({ db }: Services, catalogId: string): Promise<ScanHistory> {
  const earlier = await db.finding.findMany({
    where: { catalogId, status: { not: 'resolved' } },
    select: { detector: true, asset: true, columns: true, memory: true },
  });
  return { earlier, measurements: await measurementsOf(db, catalogId) };
}

/** `version` is the one that the draft was made from, so that nobody's edit is lost. */
export function savePolicy(
  caller: Caller,
  {
    catalogId,
    draft,
    version,
    reason,
  }: InCatalog & { draft: unknown; version: number; reason?: string | null },
): Promise<void> {
  const after = parseDraft(draft);
  return editPolicy(caller, catalogId, { reason }, (current) => {
    const signed = <Key extends 'exceptions' | 'acceptedBlindSpots' | 'acceptedBreaks'>(
      key: Key,
    ): Policy[Key] => {
      const known = new Set(current.policy[key].map((entry) => JSON.stringify(entry)));
      return after[key].map((entry) =>
        known.has(JSON.stringify(entry)) ? entry : { ...entry, by: entry.by ?? caller.actor.name },
      ) as Policy[Key];
    };
    if (current.version === version)
      return {
        ...after,
        exceptions: signed('exceptions'),
        acceptedBlindSpots: signed('acceptedBlindSpots'),
        acceptedBreaks: signed('acceptedBreaks'),
      };
    throw new LineamentError(
      'conflict',
      'The policy has changed since this page read it, so nothing was saved. Look it over, and save again.',
    );
  });
}

export function addExceptions(
  caller: Caller,
  { catalogId, exceptions }: InCatalog & { exceptions: Exception[] },
): Promise<void> {
  const signed = storableCopy(exceptions).map((exception) => ({ ...exception, by: caller.actor.name }));
  const note = { reason: signed[0]?.reason, summary: signed.map(describeException).join('; ') };
  return editPolicy(caller, catalogId, note, ({ policy }) => ({
    ...policy,
    exceptions: withExceptions(policy.exceptions, signed),
  }));
}

/** Keeps a person's word on what a column holds. */
export async function setClass(
  caller: Caller,
  { catalogId, reason, ...correction }: InCatalog & Correction & { reason?: string | null },
): Promise<void> {
  if (correction.category === 'none' && !reason)
    throw new LineamentError('bad-input', 'Give a reason why it is not personal data.');
  await requireColumn(caller, catalogId, correction);
  return editPolicy(caller, catalogId, { reason, summary: describeCorrection(correction) }, ({ policy }) => ({
    ...policy,
    pii: { ...policy.pii, classes: withCorrection(policy.pii.classes, correction) },
  }));
}

/** Keeps a person's word that one column holds the same key as another, and says whose each row is. */
export async function declareKey(
  caller: Caller,
  {
    catalogId,
    reason,
    ...pair
  }: InCatalog & Record<keyof DeclaredKey, NamedColumn> & { reason?: string | null },
): Promise<void> {
  const urnOf = ({ asset, column }: NamedColumn): string => fieldUrn(asset, column);
  const key = { column: urnOf(pair.column), references: urnOf(pair.references) };
  if (key.column === key.references) throw new LineamentError('bad-input', 'Choose two different columns.');
  for (const column of [pair.column, pair.references]) await requireColumn(caller, catalogId, column);
  return editPolicy(caller, catalogId, { reason, summary: describeKey(key) }, ({ policy }) => ({
    ...policy,
    privacy: { ...policy.privacy, keys: withKey(policy.privacy.keys, key) },
  }));
}

async function requireColumn(
  caller: Caller,
  catalogId: string,
  { asset, column }: NamedColumn,
): Promise<void> {
  const table = await askGraph(caller, catalogId, 'asset', asset);
  if (!table?.columns.some(({ name }) => name === column))
    throw new LineamentError('not-found', 'The last scan found no such column.');
}

/** The writer then rescans, and stores the policy in DataHub if that is wanted. */
export async function editPolicy(
  caller: Caller,
  catalogId: string,
  { reason, summary }: { reason?: string | null; summary?: string },
  edit: (current: PolicyView, tx: Transaction) => Policy | Promise<Policy>,
): Promise<void> {
  await caller.db.$transaction(async (tx) => {
    const catalog = await lockCatalog(tx, catalogId);
    const before = policyOf(catalog, caller);
    const after = await edit({ policy: before, version: catalog.policyVersion }, tx);
    if (Object.keys(differences(before, after)).length === 0) return;
    await revisePolicy(tx, {
      catalogId,
      before,
      after,
      summary,
      actor: caller.actor,
      reason: reason || null,
    });
    await tx.catalog.update({ where: { id: catalogId }, data: { changedAt: new Date() } });
  });
  caller.wakeWriter(catalogId);
}
