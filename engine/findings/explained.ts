import type { Asset } from '@/engine/catalog/types';

/** A change to a column, by the name that it had. `schema` is a drop, a rename or a new type. */
export interface ExplainedChange {
  asset: Asset;
  column: string;
  change: 'schema' | 'unit' | 'term' | 'expression';
}

/** What the detectors that have run so far have reported. */
export class Explained {
  private readonly keys = new Set<string>();

  add(changes: readonly ExplainedChange[] = []): void {
    for (const change of changes) this.keys.add(keyOf(change));
  }

  has(change: ExplainedChange): boolean {
    return this.keys.has(keyOf(change));
  }
}

function keyOf({ asset, column, change }: ExplainedChange): string {
  return `${asset.id} ${change} ${column.toLowerCase()}`;
}
