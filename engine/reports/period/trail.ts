import * as z from 'zod';
import { SEVERITIES } from '@/engine/base/severity';
import { INBOX_STATUSES } from '@/engine/findings/inbox';
import { exceptionSchema } from '@/engine/policy/exception-policy';
import { RULE_STATES } from '@/engine/policy/rule-state';
import { DATA_CLASSES, LABEL_STATES } from '@/engine/privacy/data-classes';

// What a report reads from the audit trail. Entries can never be rewritten, so these gain only optional fields.

/** `merged` is a finding that another has taken over. */
export const FINDING_STATES = [...INBOX_STATUSES, 'set-aside', 'merged'] as const;
export type FindingState = (typeof FINDING_STATES)[number];

/** Where a finding stands after a change. The triggers on Finding write these. */
const standingSchema = z.object({
  id: z.string(),
  /** Its id until now. */
  formerId: z.string().optional(),
  title: z.string(),
  detector: z.string(),
  severity: z.enum(SEVERITIES),
  state: z.enum(FINDING_STATES),
  team: z.string().optional(),
  assignee: z.string().optional(),
  dueAt: z.string().optional(),
  /** The last scan could not tell whether it is still there. */
  isUnchecked: z.literal(true).optional(),
  /** Why it is dismissed or set aside, and on whose word. */
  reason: z.string().optional(),
  by: z.string().optional(),
  /** When its dismissal ends. The trail may be told only later, when somebody next looks. */
  returnsAt: z.string().optional(),
  /** Its due date from then on. */
  dueOnReturn: z.string().optional(),
  /** Only in a baseline. */
  firstSeenAt: z.string().optional(),
});

/** A baseline lists the findings that a console already held when it began to track them. */
export const trackedSchema = z.object({ findings: z.array(standingSchema), isBaseline: z.boolean() });

const keyed = z.object({ key: z.string() });

const observationSchema = z.discriminatedUnion('kind', [
  keyed.extend({
    kind: z.literal('asset'),
    name: z.string(),
    platform: z.string(),
    personal: z.array(
      z.object({ column: z.string(), dataClass: z.enum(DATA_CLASSES), label: z.enum(LABEL_STATES) }),
    ),
    /** The detectors that could not check it in full. */
    uncheckedBy: z.array(z.string()),
  }),
  keyed.extend({
    kind: z.literal('rule'),
    name: z.string(),
    sentence: z.string(),
    state: z.enum(RULE_STATES),
    summary: z.string(),
  }),
  keyed.extend({ kind: z.literal('exception'), exception: exceptionSchema }),
  keyed.extend({ kind: z.literal('gap'), reason: z.string(), detectors: z.array(z.string()) }),
]);

/** How what a scan saw differs from what the one before it did. `gone` holds keys. */
export const observedSchema = z.object({ changed: z.array(observationSchema), gone: z.array(z.string()) });

export type Standing = z.output<typeof standingSchema>;
export type Tracked = z.output<typeof trackedSchema>;
export type Observation = z.output<typeof observationSchema>;
export type Observed = z.output<typeof observedSchema>;

export const SCAN_ACTIONS = ['scanned', 'imported', 'scan-failed', 'cancelled'] as const;
export const DECISION_ACTIONS = ['accepted', 'dismissed'] as const;

export interface Decision {
  at: string;
  action: (typeof DECISION_ACTIONS)[number];
  actor: string;
  reason: string | null;
  findingId: string;
}

export interface ScanEntry {
  at: string;
  action: (typeof SCAN_ACTIONS)[number];
  actor: string;
  summary: string;
  reason: string | null;
}

export type TrailEntry =
  | Decision
  | ScanEntry
  | { at: string; action: 'tracked'; receipt: Tracked }
  | { at: string; action: 'observed'; receipt: Observed };
