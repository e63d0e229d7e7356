import type { Change } from '@/engine/writeback/change';
import type { Destination, EntityView } from '@/engine/writeback/entity-view';
import type { DataHubRequest } from '@/engine/writeback/request';
import type { Transaction } from '@/server/platform/db/database';

/** Puts what is sent in the audit trail. */
type Announce = (tx: Transaction, request: DataHubRequest) => Promise<void>;

/** Where approved changes go: a DataHub, or the console's own layer over a source. */
export interface Target {
  traits: Omit<Destination, 'view'>;
  read(urns: readonly string[]): Promise<EntityView>;
  /** The URN of the data contract that a dataset has in the source, if one is known. */
  contractOf(dataset: string): Promise<string | null>;
  /** For each change, the privilege that the token's user seems to lack for it. Absent where anything goes. */
  missingPrivileges?(changes: readonly Change[], view: EntityView): Promise<Map<Change, string>>;
}

/** A DataHub. */
export interface WriteTarget extends Target {
  /** `announce` is committed no later than the change, so that a crash never leaves one that is not on record. */
  send(change: Change, view: EntityView, announce: Announce): Promise<void>;
}
