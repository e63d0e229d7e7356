import { append, groupBy, unique } from '@/engine/base/collections';
import { squash, wordsOf } from '@/engine/base/words';
import { isCopy } from '@/engine/catalog/graph/is-copy';
import { Origins } from '@/engine/catalog/graph/origins';
import { pathTo, type Trail, walk } from '@/engine/catalog/graph/walk';
import { hopsOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Classifier } from './classify';

/** A statement that two columns hold the same person's key. */
export type KeyLink = { columns: [Column, Column] } & (
  | { kind: 'join'; asset: Asset }
  | { kind: 'foreign-key' | 'primary-key' }
);

const HASH = /\b(?:md5|sha\w*|hash\w*|hmac|digest|farm_fingerprint)\s*\(/i;
/** What dbt's surrogate keys put between columns and in place of null, which is no secret. */
const PLACEHOLDER = /^'(?:\W+|_dbt_utils_surrogate_key_null_)'$/;

/** Knows which columns hold the same key: by a common root column, or by links between their roots. */
export class SharedKeys {
  readonly origins: Origins;
  /** Stops at a hash, which spares a key that has none the walk up its whole path. */
  private readonly lastHashes: Origins;
  private readonly links = new Map<Column, { root: Column; link: KeyLink }[]>();
  private readonly linked = new Set<Column>();
  private readonly circles = new Map<Column, readonly Column[]>();

  constructor(
    private readonly catalog: Catalog,
    private readonly classifier: Classifier,
  ) {
    const sourcesOf = (column: Column): Column[] => {
      const edges = catalog.edgesInto(column);
      const carriesKey = (from: Column): boolean => edges.length === 1 && classifier.identifies(from);
      return edges.filter((edge) => isCopy(catalog, edge) || carriesKey(edge.from)).map(({ from }) => from);
    };
    this.origins = new Origins(sourcesOf);
    this.lastHashes = new Origins((column) => (this.isHashed(column) ? [] : sourcesOf(column)));
    for (const [asset, statements] of catalog.sqlFacts)
      for (const { joins } of statements)
        for (const columns of joins) this.add({ kind: 'join', columns, asset });
    for (const columns of catalog.foreignKeys) this.add({ kind: 'foreign-key', columns });

    // `customer_id` says whose key it is, and `id` does not.
    const primary = [...classifier.peopleTables]
      .flatMap((asset) => asset.columns.filter(({ isKey }) => isKey))
      .filter((column) => classifier.identifies(column) && wordsOf(column.name).length > 1);
    const scopeOf = ({ name, asset }: Column): string =>
      [asset.platform, asset.environment, asset.qualifiedName.split('.').slice(0, -1), squash(name)].join();
    for (const [first, ...others] of groupBy(primary, scopeOf).values())
      for (const other of others) if (first) this.add({ kind: 'primary-key', columns: [first, other] });
  }

  /** The column that says whose row it is, even if only a link shows that. */
  keyOf(asset: Asset): Column | null {
    const own = this.classifier.personKeyOf(asset);
    if (own || this.linked.size === 0) return own;
    return (
      asset.columns.find((column) => this.origins.of(column).some((root) => this.linked.has(root))) ?? null
    );
  }

  /** The text that is hashed together with a key on its way from its root. */
  saltOf(key: Column, root: Column): string {
    if (!this.lastHashes.of(key).some((column) => this.isHashed(column))) return '';
    const hashes = this.origins
      .pathsTo(key, [root])
      .flatMap((path) => hopsOf(path))
      .flatMap(([from, to]) => this.catalog.edgesInto(to).filter((edge) => edge.from === from))
      .flatMap(({ expression }) => (expression && HASH.test(expression) ? [expression] : []));
    return unique(hashes.flatMap((hash) => hash.match(/'[^']+'/g) ?? []))
      .filter((text) => !PLACEHOLDER.test(text))
      .sort()
      .join();
  }

  /** All the root columns that are the same key as this one. The list is the same object for each of them. */
  circleOf(root: Column): readonly Column[] {
    let circle = this.circles.get(root);
    if (!circle) {
      circle = [...this.walkFrom(root).keys()];
      for (const member of circle) this.circles.set(member, circle);
    }
    return circle;
  }

  /** The fewest links that lead from one root column to another. */
  linksBetween(from: Column, to: Column): KeyLink[] {
    return hopsOf(pathTo(this.walkFrom(from), to)).flatMap(
      ([a, b]) => this.links.get(a)?.find(({ root }) => root === b)?.link ?? [],
    );
  }

  private isHashed(column: Column): boolean {
    return this.catalog.edgesInto(column).some(({ expression }) => expression && HASH.test(expression));
  }

  private walkFrom(start: Column): Trail<Column> {
    return walk([start], (step) => (this.links.get(step) ?? []).map(({ root }) => root));
  }

  private add(link: KeyLink): void {
    if (!link.columns.some((column) => this.classifier.identityOf(column) === 'key')) return;
    const [[a, ...moreOfA] = [], [b, ...moreOfB] = []] = link.columns.map((column) =>
      this.origins.of(column),
    );
    // A column that unites two systems' keys does not make them one key.
    if (!a || !b || a === b || moreOfA.length + moreOfB.length > 0) return;
    append(this.links, a, { root: b, link });
    append(this.links, b, { root: a, link });
    this.linked.add(a).add(b);
  }
}
