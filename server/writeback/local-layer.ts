import { append, unique } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { type Change, isMet, keyOf, urnsToRead } from '@/engine/writeback/change';
import type { EntityView } from '@/engine/writeback/entity-view';
import { type LocalChange, layOver } from '@/engine/writeback/overlay';
import { batchesOf } from '@/server/platform/db/batches';
import type { Transaction } from '@/server/platform/db/database';
import { asJson } from '@/server/platform/db/storable';

/** A part of a catalog's local changes, which is edited in memory and then saved at once. */
export class LocalLayer {
  private readonly byEntity = new Map<string, LocalChange[]>();
  private readonly dropped = new Set<LocalChange>();
  private readonly added: LocalChange[] = [];
  private lastId: number;

  /** `source` and `changes` cover every entity that will be read. `changes` are in order. */
  constructor(
    private readonly source: EntityView,
    changes: readonly LocalChange[],
  ) {
    for (const local of changes) append(this.byEntity, local.change.fact.entity, local);
    this.lastId = changes.at(-1)?.id ?? 0;
  }

  /** The entities that a change depends on, as they are now. */
  viewFor(change: Change): EntityView {
    const urns = unique(urnsToRead(change));
    const source: EntityView = new Map(
      urns.flatMap((urn) => {
        const entity = this.source.get(urn);
        return entity ? [[urn, entity]] : [];
      }),
    );
    const standing = urns
      .flatMap((urn) => this.byEntity.get(urn) ?? [])
      .filter((one) => !this.dropped.has(one));
    return layOver(
      source,
      standing.sort((a, b) => a.id - b.id),
    ).view;
  }

  make(change: Change): void {
    const { fact } = change;
    const key = keyOf(change);
    // An undo needs no record of its own where dropping the first one is enough.
    for (const local of this.byEntity.get(fact.entity) ?? [])
      if (keyOf(local.change) === key) this.dropped.add(local);
    // A resolved incident stays, to close the one that an earlier export raised.
    if (isMet(change, this.viewFor(change)) && !('resolution' in fact)) return;
    const local = { id: ++this.lastId, change, time: Date.now() };
    this.added.push(local);
    append(this.byEntity, fact.entity, local);
  }

  async save(tx: Transaction, catalogId: string): Promise<void> {
    const keyFor = ({ change }: LocalChange): string => digestOf(keyOf(change));
    for (const batch of batchesOf([...this.dropped]))
      await tx.localChange.deleteMany({ where: { catalogId, key: { in: batch.map(keyFor) } } });
    for (const batch of batchesOf(this.added.filter((local) => !this.dropped.has(local)))) {
      await tx.localChange.createMany({
        data: batch.map((local) => ({
          ...{ catalogId, key: keyFor(local), entity: local.change.fact.entity },
          ...{ change: asJson(local.change), at: new Date(local.time) },
        })),
      });
    }
  }
}
