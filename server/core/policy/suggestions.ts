import * as z from 'zod';
import { groupBy } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import { describeException, withExceptions } from '@/engine/policy/edit-exceptions';
import { MIN_DISMISSALS } from '@/engine/suggestions/causes';
import type { Suggestion } from '@/engine/suggestions/suggest-exceptions';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller, InCatalog } from '@/server/core/caller';
import { approvedFindings, lastApprovalId, lastingDismissals } from '@/server/core/findings/decided-findings';
import { askGraph } from '@/server/core/graph/explore';
import type { Db, Transaction } from '@/server/platform/db/database';
import { fromJson, storableCopy } from '@/server/platform/db/storable';
import { editPolicy, getPolicy, historyOf } from './edit-policy';

interface Seen extends InCatalog {
  digest: string;
}

const declineSchema = z.object({ key: z.string(), findingIds: z.array(z.string()) });

export async function listSuggestions(caller: Caller, { catalogId }: InCatalog): Promise<Suggestion[]> {
  const { policy } = await getPolicy(caller, { catalogId });
  const dismissals = await lastingDismissals(caller.db, catalogId);
  const byDetector = [...groupBy(dismissals, ({ detector }) => detector).values()];
  if (byDetector.every(({ length }) => length < MIN_DISMISSALS)) return [];
  return askGraph(caller, catalogId, 'suggestExceptions', {
    policy,
    dismissals: new Map(dismissals.map(({ id, reason }) => [id, reason])),
    approved: await approvedFindings(caller.db, catalogId),
    declined: await declinedIn(caller.db, catalogId),
    ...(await historyOf(caller, catalogId)),
  });
}

/** It is proven again first. That cannot be done under the lock, so nothing may have been approved meanwhile. */
export async function acceptSuggestion(
  caller: Caller,
  { reason, ...seen }: Seen & { reason: string },
): Promise<void> {
  const { catalogId } = seen;
  const { version } = await getPolicy(caller, { catalogId });
  const approvalId = await lastApprovalId(caller.db, catalogId);
  const suggestion = await requireSuggestion(caller, seen);
  const signed = storableCopy(
    suggestion.exceptions.map((one) => ({ ...one, reason, by: caller.actor.name })),
  );
  await editPolicy(caller, catalogId, { reason, summary: summarize(suggestion) }, async (current, tx) => {
    if (current.version !== version || (await lastApprovalId(tx, catalogId)) !== approvalId)
      throw new LineamentError(
        'conflict',
        'Somebody has just approved a fix or edited the policy, so nothing was saved. Look it over, and save again.',
      );
    return { ...current.policy, exceptions: withExceptions(current.policy.exceptions, signed) };
  });
}

/** The trail is the only record of it. */
export async function declineSuggestion(caller: Caller, seen: Seen): Promise<void> {
  const suggestion = await requireSuggestion(caller, seen);
  const { key, dismissed } = suggestion;
  await changeCatalog(caller, seen.catalogId, async (tx) =>
    (await declinedIn(tx, seen.catalogId)).has(key)
      ? null
      : {
          action: 'declined',
          summary: summarize(suggestion),
          receipt: { key, findingIds: dismissed.map(({ id }) => id) },
        },
  );
}

async function requireSuggestion(caller: Caller, { catalogId, digest }: Seen): Promise<Suggestion> {
  const suggestion = (await listSuggestions(caller, { catalogId })).find((one) => one.digest === digest);
  if (suggestion) return suggestion;
  throw new LineamentError(
    'conflict',
    'This suggestion no longer stands as you saw it, so nothing was saved. A finding that it covers may have been approved, reopened or added.',
  );
}

async function declinedIn(db: Db | Transaction, catalogId: string): Promise<Set<string>> {
  const entries = await db.auditEntry.findMany({
    where: { catalogId, action: 'declined' },
    select: { receipt: true },
  });
  const declines = entries.map(({ receipt }) => fromJson(declineSchema, receipt));
  return new Set(declines.flatMap(({ key, findingIds }) => [key, ...findingIds]));
}

function summarize({ exceptions, dismissed }: Suggestion): string {
  return `${exceptions.map(describeException).join('; ')} (suggested from ${count(dismissed.length, 'dismissal')})`;
}
