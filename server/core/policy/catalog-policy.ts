import { isRecord } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { listOf } from '@/engine/base/prose';
import { differences, type Policy, parsePolicy, withoutDefaults } from '@/engine/policy/policy';
import { recordAudit } from '@/server/core/audit/record-audit';
import type { Services } from '@/server/core/caller';
import type { Actor } from '@/server/platform/actors';
import { may } from '@/server/platform/authorize';
import type { Transaction } from '@/server/platform/db/database';
import type { Catalog } from '@/server/platform/db/generated/client';
import { asJson } from '@/server/platform/db/storable';
import { demoPolicyUnder } from './demo-policy';

/** A catalog follows the console's policy, as version 0, until it is given one of its own. */
export function policyOf(
  catalog: Pick<Catalog, 'kind' | 'policy'>,
  { policy }: Pick<Services, 'policy'>,
): Policy {
  if (catalog.policy !== null) return parsePolicy(catalog.policy, "The catalog's policy");
  return catalog.kind === 'demo' ? demoPolicyUnder(policy) : policy;
}

interface Revision {
  catalogId: string;
  before: Policy;
  after: Policy;
  actor: Actor;
  reason: string | null;
  summary?: string;
}

/** Saves the next version. The audit trail keeps each one whole. The caller holds the catalog's lock. */
export async function revisePolicy(
  tx: Transaction,
  { catalogId, before, after, actor, reason, summary }: Revision,
): Promise<void> {
  const changed = differences(before, after);
  if ('writeBack' in changed && !may(actor, 'administer'))
    throw new LineamentError(
      'forbidden',
      'Changing what is written without approval (writeBack) needs the admin role. Nothing was saved.',
    );
  const policy = withoutDefaults(after);
  await tx.catalog.update({
    where: { id: catalogId },
    data: { policy: asJson(policy), policyVersion: { increment: 1 } },
  });
  const keys = Object.entries(changed).flatMap(([key, value]) =>
    isRecord(value) ? Object.keys(value).map((inner) => `${key}.${inner}`) : [key],
  );
  await recordAudit(tx, catalogId, actor, [
    { action: 'policy', summary: summary ?? `Changed ${listOf(keys, 5)}`, reason, receipt: { policy } },
  ]);
}
