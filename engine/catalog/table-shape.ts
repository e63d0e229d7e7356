import { isSameJson } from '@/engine/base/same-json';
import type { SqlTable } from '@/engine/sql/term';
import type { Asset } from './types';

/** What tells an asset from its namesakes. */
type Identity = Pick<Asset, 'urn' | 'aliases' | 'presence'>;

export function sqlTableOf({ name, hasSchema, columns }: Asset): SqlTable {
  return { name, columns: hasSchema ? columns.map((column) => column.name) : null };
}

/**
 * All that linking can see of an asset at one moment: who it is, and the names of its columns. A shape refers to
 * no catalog, and builds share it. So an asset looks as it did in an earlier build if it has the very same shape.
 */
export class TableShape {
  /** The last change that was made to it, and what came of that. */
  private next: { change: unknown; shape: TableShape } | undefined;

  private constructor(
    readonly identity: Identity,
    readonly table: SqlTable,
  ) {}

  /** The shape of an asset as its source states it, which is `earlier` if that still fits. */
  static of(asset: Asset, earlier: TableShape | undefined): TableShape {
    const { urn, aliases, presence } = asset;
    const shape = new TableShape({ urn, aliases, presence }, sqlTableOf(asset));
    const fits = isSameJson(earlier?.identity, shape.identity) && isSameJson(earlier?.table, shape.table);
    return earlier && fits ? earlier : shape;
  }

  /** `table` must follow from this shape and the change, which is plain data. */
  after(change: unknown, table = this.table): TableShape {
    if (!this.next || !isSameJson(this.next.change, change))
      this.next = { change, shape: new TableShape(this.identity, table) };
    return this.next.shape;
  }
}
