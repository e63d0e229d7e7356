export type ErrorCode =
  /** A file, flag or form value is wrong. */
  | 'bad-input'
  | 'not-found'
  /** A name matches several things; the message lists them. */
  | 'ambiguous'
  /** The request clashes with the current state: a scan is running, a folder is in use. */
  | 'conflict'
  /** Nothing answers at the address, or it keeps failing. */
  | 'unreachable'
  /** A disk is full or failing, or the embedded database is down. */
  | 'unavailable'
  /** Something answers, but it is not DataHub. */
  | 'wrong-url'
  | 'bad-token'
  | 'missing-privilege'
  /** The console does not know who is asking. */
  | 'unauthenticated'
  /** The person's role, or the token's scopes, do not allow it. */
  | 'forbidden'
  /** A request is past a limit of size, or of rate. */
  | 'too-large'
  | 'too-often'
  /** A query or a generated file did not pass its check. */
  | 'refused';

/** A failure that the user can fix. Its message is shown as it is; any other error is a bug. */
export class LineamentError extends Error {
  override readonly name = 'LineamentError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
