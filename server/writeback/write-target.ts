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
