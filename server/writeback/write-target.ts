import type { Change } from '@/engine/writeback/change';
import type { EntityView } from '@/engine/writeback/entity-view';
import type { Destination } from '@/engine/writeback/proposals/preview';
import type { Transaction } from '@/server/platform/db/database';

/** What was sent, for the audit trail. */
export type Request = { operation: string; variables: object } | { records: object[] } | { kept: 'locally' };

/** Where approved changes go: a DataHub, or the console's own layer over a source. */
export interface WriteTarget {
  traits: Omit<Destination, 'view'>;
  read(urns: readonly string[]): Promise<EntityView>;
  /** The URN of the data contract that a dataset has in the source, if one is known. */
  contractOf(dataset: string): Promise<string | null>;
  /** `announce` is committed no later than the change, so that a crash never leaves one that is not on record. */
  send(
    change: Change,
    view: EntityView,
    announce: (tx: Transaction, requests: Request[]) => Promise<void>,
  ): Promise<void>;
}

/** How long a write waits for DataHub. */
export interface WritePatience {
  /** The first wait before reading again. It doubles, up to a tenth of `readBackMs`. */
  pollMs: number;
  readBackMs: number;
  /** DataHub may cache for five minutes that a property does not exist. */
  definitionMs: number;
  /** The first wait before a failed request is sent again. */
  backoffMs: number;
}

export const WRITE_PATIENCE: WritePatience = {
  pollMs: 250,
  readBackMs: 120_000,
  definitionMs: 360_000,
  backoffMs: 500,
};
