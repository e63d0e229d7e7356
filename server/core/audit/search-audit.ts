import {
  AUDIT_LABELS,
  type AuditAction,
  auditLabel,
  UNCONFIRMED_LABELS,
} from '@/engine/reports/audit-labels';
import { type Prisma, WriteStatus } from '@/server/platform/db/generated/client';
import { WRITE_ACTIONS } from './record-audit';

const ACTIONS = Object.keys(AUDIT_LABELS) as AuditAction[];

/** Entries that hold every word, in their own text, in their label, or in one of their writes. */
export function matchingSearch(search: string): Prisma.AuditEntryWhereInput {
  return { AND: search.toLowerCase().split(/\s+/).filter(Boolean).map(matchingWord) };
}

function matchingWord(word: string): Prisma.AuditEntryWhereInput {
  const has = { contains: word.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' } as const;
  const asksForWrites = { action: { in: Object.keys(UNCONFIRMED_LABELS) } };
  const ofWrite = { action: { in: [...WRITE_ACTIONS] }, OR: [{ action: has }, { reason: has }] };
  return {
    OR: [
      ...(['actor', 'summary', 'reason', 'findingId'] as const).map((field) => ({ [field]: has })),
      ...ACTIONS.flatMap((action) => matchingLabel(action, word)),
      { approval: { audit: { some: { summary: has } } } },
      { ...asksForWrites, approval: { audit: { some: ofWrite } } },
    ],
  };
}

function matchingLabel(action: AuditAction, word: string): Prisma.AuditEntryWhereInput[] {
  // An approval was given whatever became of it, but an undo that was refused is not "undone".
  if (action !== 'undone' && `${action} ${AUDIT_LABELS[action]}`.toLowerCase().includes(word))
    return [{ action }];
  if (!(action in UNCONFIRMED_LABELS)) return [];
  return Object.values(WriteStatus)
    .filter((status) => auditLabel(action, status).toLowerCase().includes(word))
    .map((status) => ({ action, approval: { status } }));
}
