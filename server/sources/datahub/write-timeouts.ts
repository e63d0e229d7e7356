/** How long a write waits for DataHub. */
export interface WriteTimeouts {
  /** The first wait before reading again. It doubles, up to a tenth of `readBackMs`. */
  pollMs: number;
  readBackMs: number;
  /** DataHub may cache for five minutes that a property does not exist. */
  definitionMs: number;
  /** The first wait before a failed request is sent again. */
  backoffMs: number;
}

export const WRITE_TIMEOUTS: WriteTimeouts = {
  pollMs: 250,
  readBackMs: 120_000,
  definitionMs: 360_000,
  backoffMs: 500,
};
