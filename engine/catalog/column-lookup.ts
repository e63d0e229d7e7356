import { memoizeWeakly } from '@/engine/base/collections';
import type { Asset, Catalog, Column } from './types';

/** `[version=2.0].[type=struct].a.[type=string].b` is `a.b`. Other brackets belong to the name. */
export function reduceFieldPath(path: string): string {
  if (!path.startsWith('[version=')) return path;
  return path.replace(/\[(?:version|type|key)=.*?\](?:\.|$)/g, '').replace(/\.$/, '') || path;
}

/** Finds a column exactly, then by its reduced v2 path, then by letter case if that is unique. */
export class ColumnLookup {
  private readonly byName = new Map<string, Column>();
  /** Built at the first miss, since most references are exact. Null marks a clash. */
  private byLowerCase: Map<string, Column | null> | undefined;

  constructor(columns: readonly Column[] = []) {
    for (const column of columns) this.add(column);
  }

  add(column: Column): void {
    this.byName.set(column.name, column);
    if (this.byLowerCase) addLowerCase(this.byLowerCase, column);
  }

  /** Names are reduced paths, so this covers an exact path and a reduced one. */
  findExactly(path: string): Column | undefined {
    return this.byName.get(reduceFieldPath(path));
  }

  find(path: string): Column | undefined {
    return this.findExactly(path) ?? this.findIgnoringCase(reduceFieldPath(path));
  }

  private findIgnoringCase(name: string): Column | undefined {
    if (!this.byLowerCase) {
      this.byLowerCase = new Map();
      for (const column of this.byName.values()) addLowerCase(this.byLowerCase, column);
    }
    return this.byLowerCase.get(name.toLowerCase()) ?? undefined;
  }
}

/** For an asset of a finished catalog, whose columns no longer change. */
export const lookupOf = memoizeWeakly(({ columns }: Asset) => new ColumnLookup(columns));

/** The column of that name, if a live table has it itself and not only in an alias. */
export function ownColumnAt(catalog: Catalog, urn: string, name: string): Column | undefined {
  const asset = catalog.byUrn.get(urn);
  const column = asset?.presence === 'live' ? lookupOf(asset).find(name) : undefined;
  return column?.isOnlyInAlias ? undefined : column;
}

function addLowerCase(index: Map<string, Column | null>, column: Column): void {
  const key = column.name.toLowerCase();
  index.set(key, index.has(key) ? null : column);
}
