import * as z from 'zod';
import { fromJson } from '@/server/platform/db/storable';

const lapseSchema = z.object({
  kind: z.enum(['dismissal', 'exception', 'accepted-blind-spot', 'accepted-break']),
  title: z.string(),
  reason: z.string(),
  by: z.string().nullable(),
  until: z.string(),
  /** Null for an entry of the policy. */
  findingId: z.string().nullable(),
});

export const scanFailedSchema = z.object({
  type: z.literal('scan-failed'),
  at: z.string(),
  error: z.string(),
});

/** It lists the soonest of `total`. */
export const lapsingSchema = z.object({
  type: z.literal('lapsing'),
  total: z.number(),
  lapses: z.array(lapseSchema),
});

const ids = z.array(z.string());

/** Mail to one person. Findings and comments are only named, and are read when it is sent. */
const noticeSchema = z.discriminatedUnion('type', [
  /** `by` is null where a scan routed them, or they were handed on. `cause` says why their holder lost them. */
  z.object({
    type: z.literal('assigned'),
    by: z.string().nullable(),
    cause: z.string().nullable().default(null),
    ids,
  }),
  z.object({ type: z.literal('mentioned'), commentId: z.number() }),
  z.object({ type: z.literal('invited'), invitationId: z.string() }),
  /** For an owner who has no account. */
  z.object({ type: z.literal('owned'), ids }),
  z.object({ type: z.literal('digest'), dueBy: z.string() }),
  z.object({ type: z.literal('test') }),
  scanFailedSchema,
  lapsingSchema,
]);

export type Lapse = z.output<typeof lapseSchema>;
export type Notice = z.output<typeof noticeSchema>;
export type NoticeOf<Type extends Notice['type']> = Extract<Notice, { type: Type }>;
/** What both people and destinations are told. */
export type Alert = NoticeOf<'scan-failed' | 'lapsing'>;

export const noticeIn = (row: { message: unknown }): Notice => fromJson(noticeSchema, row.message);
