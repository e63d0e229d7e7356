import type { Logger } from 'pino';
import { LineamentError } from '@/engine/base/errors';
import { describeChange } from '@/engine/writeback/change';
import type { AuditDraft } from '@/server/core/audit/record-audit';
import type { Approval, Write } from '@/server/platform/db/generated/client';
import { changeOf } from './start-approval';

export interface Outcome {
  action: 'confirmed' | 'unneeded' | 'failed';
  isOurs: boolean;
  error?: string;
  receipt?: object;
  /** The catalog cannot even be read, so the writes after this one are not tried. */
  isOutage?: boolean;
}

export const NOT_SHOWN = 'The catalog accepted this, and still does not show it.';

export function outcomeOfError(error: unknown, { id, isOurs }: Write, log: Logger): Outcome {
  if (error instanceof LineamentError)
    return { action: 'failed', isOurs, error: error.message, isOutage: error.code !== 'bad-input' };
  log.error({ err: error, writeId: id }, 'A write failed');
  return {
    action: 'failed',
    isOurs,
    error: "The write failed unexpectedly. The console's log has the details.",
  };
}

export function auditDraftOf(
  { id, findingId }: Approval,
  write: Write,
  entry: Pick<AuditDraft, 'action' | 'reason' | 'receipt'>,
): AuditDraft {
  const change = changeOf(write);
  const summary = `${describeChange(change)}: ${change.subject}`;
  const receipt = { entity: change.fact.entity, ...entry.receipt };
  return { ...entry, summary, receipt, findingId, approvalId: id };
}
