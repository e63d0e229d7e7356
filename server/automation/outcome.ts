/** A receiver that has not answered by then is given up on, for this attempt. */
export const TIMEOUT_MS = 10_000;

export interface Failure {
  status: 'failed';
  /** It is logged, so it never holds a webhook's address, or anything that the receiver said. */
  cause: string;
  /** What a mail server said, which only admins are shown. */
  reply?: string;
  mayPass: boolean;
  retryAfterMs?: number;
  /** The fault is the mail server's, so the next message would fare no better. */
  isOutage?: boolean;
}

/** The message is no longer wanted, or no longer its reader's to see. */
export interface Skip {
  status: 'skipped';
  cause: string;
}

/** What came of one attempt to send a message. */
export type Outcome = { status: 'delivered' } | Failure | Skip;

export const DELIVERED: Outcome = { status: 'delivered' };

export const skip = (cause: string): Skip => ({ status: 'skipped', cause });

export const lastingFailure = (cause: string): Failure => ({ status: 'failed', cause, mayPass: false });

export const passingFailure = (cause: string): Failure => ({ status: 'failed', cause, mayPass: true });

/** Null if it was delivered. */
export function errorOf(outcome: Outcome): string | null {
  if (outcome.status === 'delivered') return null;
  return 'reply' in outcome && outcome.reply ? `${outcome.cause} It said: “${outcome.reply}”` : outcome.cause;
}
