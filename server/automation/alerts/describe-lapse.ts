import { formatMoment } from '@/engine/base/duration';
import type { Lapse } from '@/server/core/outbox/notice';

const KINDS: Record<Lapse['kind'], string> = {
  dismissal: 'Dismissal',
  exception: 'Exception',
  'accepted-blind-spot': 'Accepted blind spot',
  'accepted-break': 'Accepted break',
};

/** The facts are in our own words, and the reason is in somebody else's. */
export function describeLapse({ kind, until, reason, by, findingId }: Lapse): {
  facts: string[];
  reason: string;
} {
  return {
    facts: [`${KINDS[kind]}${findingId ? '' : ' in the policy'}`, `ends ${formatMoment(Date.parse(until))}`],
    reason: `“${reason}”${by ? `, by ${by}` : ''}`,
  };
}
