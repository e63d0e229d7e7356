import { groupBy, unique } from '@/engine/base/collections';
import { squash } from '@/engine/base/words';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Column } from '@/engine/catalog/types';
import type { SubjectContext } from './context';
import type { Link, LinkEnd } from './links';
import { isWorker, type Kind } from './naming';
import { encodesAlike, encodingOf, foldsOf, isEncoded, type Step } from './steps';

/** The person that a plan is about, as far as names describe them. */
export interface Who {
  kind: Kind;
  /** Such as `customer`. */
  words: ReadonlySet<string>;
}

/** A `person` key numbers people, an `identifier` is an email or the like, and a `record` key numbers their orders. */
export type KeyLevel = 'person' | 'identifier' | 'record';

/** How plainly a column's name says that its row belongs to the key's holder, from the least. */
export const FIT = { none: 0, synonym: 1, exact: 2, own: 3 } as const;

interface Arrival {
  /** From the origin's roots to this root. */
  steps: readonly Step[];
  link: Link | null;
  /** The root that the link was followed from. */
  previous: Column | null;
}

/** Every column that is proven to hold the same values as one column, by copies, joins and declared keys. */
export class Key {
  readonly roots = new Map<Column, Arrival>();
  /** Each table's columns that hold it, sources first. */
  readonly holders: ReadonlyMap<Asset, readonly Column[]>;
  /** Where the origin unites keys that nothing shows to be one, the tables that they come from. */
  readonly unitedTables: readonly Asset[];
  private readonly words: ReadonlySet<string>;

  constructor(
    private readonly context: SubjectContext,
    readonly origin: Column,
    readonly level: KeyLevel,
    private readonly who: Who,
  ) {
    const { derivations, naming, links } = context;
    const { roots } = derivations.of(origin);
    const isNamedByTable = level === 'record' || naming.listsPeople(origin.asset);
    this.words = new Set([
      ...(level === 'record' ? [] : who.words),
      ...[origin, ...roots].flatMap((column) => naming.wordsOf(column)),
      ...(isNamedByTable ? naming.tableOf(origin.asset).words.slice(level === 'record' ? 0 : -1) : []),
    ]);
    for (const root of roots) this.roots.set(root, { steps: [], link: null, previous: null });
    // A column such as `target_id` may be joined to customers in one query and to products in the next.
    for (const [root] of this.roots)
      if (this.fitOf(root) > FIT.none)
        for (const link of links.byRoot.get(root) ?? []) this.follow(root, link);

    const tiedTo = (root: Column): Column[] =>
      (links.byRoot.get(root) ?? []).flatMap(({ to }) => (to.roots.length === 1 ? to.roots : []));
    const areTied = (): boolean => {
      const tied = walk(roots.slice(0, 1), tiedTo);
      return roots.every((root) => tied.has(root));
    };
    this.unitedTables =
      level === 'person' && roots.length > 1 && !areTied() ? unique(roots.map(({ asset }) => asset)) : [];

    const columns = unique([...this.roots.keys()].flatMap((root) => derivations.holdersOf(root)))
      .filter((column) => this.isHeldBy(column))
      .sort(
        (a, b) =>
          (derivations.order.get(a.asset) ?? 0) - (derivations.order.get(b.asset) ?? 0) || a.id - b.id,
      );
    this.holders = groupBy(columns, ({ asset }) => asset);
  }

  /** A column that unites this key with another is neither. */
  isHeldBy(column: Column): boolean {
    const [first, ...others] = this.context.derivations.of(column).roots.map((root) => this.roots.get(root));
    return first !== undefined && others.every((other) => other && encodesAlike(other.steps, first.steps));
  }

  /** What has been done to the key in a column that holds it. */
  stepsOf(column: Column): Step[] {
    const { roots, steps } = this.context.derivations.of(column);
    const arrivals = roots.map((root) => this.roots.get(root)?.steps ?? []);
    return [...encodingOf(arrivals[0] ?? []), ...arrivals.flatMap(foldsOf), ...steps];
  }

  fitOf(column: Column): number {
    const { naming, declared } = this.context;
    if (declared.has(column)) return FIT.own;
    const words = naming.wordsOf(column);
    if (this.level !== 'identifier' && words.length === 0)
      return this.isSharedId(column) ? FIT.own : FIT.none;
    const strange = words.filter((word) => !this.words.has(word));
    if (strange.length === 0) return FIT.exact;
    const isSynonym = (word: string): boolean => naming.isSynonym(column.asset, word, this.who.kind);
    // Beside a `user_type`, a `user_id` may number admins too.
    const isTyped = column.asset.columns.some(({ name }) => squash(name) === `${words.join('')}type`);
    return this.level !== 'record' && strange.every(isSynonym) && !isTyped ? FIT.synonym : FIT.none;
  }

  /** Whether a table's own `id` is this key, as a profile's is its user's. One stray join must not make a product's so. */
  private isSharedId(column: Column): boolean {
    const { link } = this.roots.get(column) ?? {};
    if (!link || link.leadsTo === 'child') return true;
    const { naming } = this.context;
    const { words } = naming.tableOf(column.asset);
    const kind = naming.kindOfWord(column.asset, words.at(-1));
    if (kind) return this.level === 'person' && isWorker(kind) === isWorker(this.who.kind);
    return words.every((word) => this.words.has(word));
  }

  private follow(root: Column, link: Link): void {
    const { from, to } = link;
    // Two unions may be matched on their source as well, so that each part has keys of its own.
    if (Math.min(from.roots.length, to.roots.length) > 1 || !isOneKey(from) || !isOneKey(to)) return;
    const own = this.roots.get(root)?.steps ?? [];
    const isAlike = encodesAlike(from.steps, to.steps);
    if (!isAlike && isEncoded(to.steps)) return;
    // The folds are kept, since a join on `lower(email)` says that case does not tell people apart.
    const steps = [...own, ...(isAlike ? foldsOf(from.steps) : from.steps), ...foldsOf(to.steps)];
    for (const next of to.roots)
      if (!this.roots.has(next)) this.roots.set(next, { steps, link, previous: root });
  }
}

function isOneKey({ roots }: LinkEnd): boolean {
  return unique(roots.map(({ name }) => squash(name))).length === 1;
}
