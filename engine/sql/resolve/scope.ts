import { NONE } from '@/engine/util/collections';
import type { Name } from '../syntax';
import type { SqlTable, Term } from '../term';
import type { Analysis } from './analysis';
import type { Mystery, OutputColumn, Relation } from './relation';

/** One table in a FROM clause. */
export interface Binding {
  /** The keys of its alias, or of each part of its name. */
  name: readonly string[];
  relation: Relation;
  /** Set for a real table, so that a column which its schema lacks can be laid at its door. */
  table?: SqlTable;
  /** For UNNEST, whose alias stands for the element itself. */
  element?: Term;
  /** The element's fields, which can be named bare, though a star does not promise any. */
  hiddenFields?: Mystery;
}

/** The names that one select can see. */
export class Scope {
  readonly bindings: Binding[] = [];
  /** What a bare star yields, after USING has merged its keys. */
  columns: readonly OutputColumn[] = NONE;
  mysteries: readonly Mystery[] = NONE;
  filters: readonly Term[] = NONE;
  /** The select's own aliases so far. */
  readonly aliases = new Map<string, OutputColumn>();
  /** CTEs are resolved on first use. */
  readonly ctes = new Map<string, () => Relation>();

  constructor(
    readonly analysis: Analysis,
    readonly outer: Scope | null,
  ) {}

  nested(): Scope {
    return new Scope(this.analysis, this);
  }

  /** This scope, then those around it. */
  *outwards(): Iterable<Scope> {
    for (let scope: Scope | null = this; scope; scope = scope.outer) yield scope;
  }

  findCte(name: Name): Relation | undefined {
    const key = this.analysis.keyOf(name);
    for (const { ctes } of this.outwards()) if (ctes.has(key)) return ctes.get(key)?.();
    return undefined;
  }

  /** `t`, `schema.t` and `db.schema.t` all name the same table. */
  findBinding(qualifier: readonly Name[]): Binding | undefined {
    const keys = qualifier.map((name) => this.analysis.keyOf(name));
    const matches = (fold: (key: string) => string) => (binding: Binding) =>
      keys.length <= binding.name.length &&
      keys.every((key, at) => fold(key) === fold(binding.name.at(at - keys.length) ?? ''));
    return this.bindings.find(matches(String)) ?? this.bindings.find(matches((key) => key.toLowerCase()));
  }
}
