import { NONE } from '@/engine/base/collections';
import type { Expr, Name } from '../syntax';
import { apply, type SqlTable, type Term } from '../term';
import type { Analysis } from './analysis';
import type { OpaqueSource, OutputColumn, Relation } from './relation';

/** One table in a FROM clause. */
export interface Binding {
  /** The keys of its alias, or of each part of its name. */
  name: readonly string[];
  isAlias?: boolean;
  relation: Relation;
  /** Set for a real table, so that a column which its schema lacks can be laid at its door. */
  table?: SqlTable;
  /** For UNNEST, whose alias stands for the element itself. */
  element?: Term;
  /** The element's fields, which can be named bare, though a star does not promise any. */
  hiddenFields?: OpaqueSource;
}

/** The names that one select can see. */
export class Scope {
  readonly bindings: Binding[] = [];
  /** What a bare star yields, after USING has merged its keys. */
  columns: readonly OutputColumn[] = NONE;
  opaques: readonly OpaqueSource[] = NONE;
  filters: readonly Term[] = NONE;
  /** The select's own aliases so far. */
  readonly aliases = new Map<string, OutputColumn>();
  /** Names that stand for an expression, wherever they are used, and what each came to here. Few dialects have any. */
  definitions?: Map<string, Expr>;
  values?: Map<Expr, OutputColumn | 'pending'>;
  /** The select's clauses that decide its rows, other than conditions. */
  readonly shape: Term[] = [];
  /** `wall` lies around a subquery in FROM that is not LATERAL, and `hierarchy` is a select with CONNECT BY. */
  role?: 'wall' | 'hierarchy';
  /** Whether its select list is being resolved, and not its clauses. */
  isListing = false;
  hasNaturalJoin = false;
  /** The column that a repeating star stands for at the moment. */
  repeated?: OutputColumn;
  /** The CTE that this scope adds to those around it. It is resolved on first use. */
  cte?: { key: string; resolve(): Relation };

  constructor(
    readonly analysis: Analysis,
    readonly outer: Scope | null,
  ) {}

  nested(role?: Scope['role']): Scope {
    const scope = new Scope(this.analysis, this);
    scope.role = role;
    return scope;
  }

  noteShape(name: string, parts: readonly Term[] = NONE): void {
    this.shape.push(apply(name, parts));
    this.analysis.noteRowStep(name, parts);
  }

  /** This scope, then those around it. */
  outwards(): Scope[] {
    const levels: Scope[] = [];
    for (let scope: Scope | null = this; scope; scope = scope.outer) levels.push(scope);
    return levels;
  }

  define(name: Name, expr: Expr): void {
    this.definitions ??= new Map();
    this.definitions.set(this.analysis.keyOf(name), expr);
  }

  /** Whether a query around it has tables, whose columns it may then name. */
  get isInExpression(): boolean {
    for (let level = this.outer; level; level = level.outer) if (level.bindings.length > 0) return true;
    return false;
  }

  findCte(name: Name): Relation | undefined {
    const key = this.analysis.keyOf(name);
    for (let level: Scope | null = this; level; level = level.outer)
      if (level.cte?.key === key) return level.cte.resolve();
    return undefined;
  }

  /** The expression that a name stands for. Within that expression, the name is a column again. */
  findDefinition(name: Name): Expr | undefined {
    if (this.analysis.rules.aliases !== 'everywhere') return undefined;
    const levels = this.outwards();
    const expr = levels
      .filter((level) => level === this || level.bindings.length === 0)
      .map(({ definitions }) => definitions?.get(this.analysis.keyOf(name)))
      .find(Boolean);
    return expr && levels.every(({ values }) => values?.get(expr) !== 'pending') ? expr : undefined;
  }

  /** `t`, `schema.t` and `db.schema.t` all name the same table. */
  findBinding(qualifier: readonly Name[]): Binding | undefined {
    if (this.bindings.length === 0) return undefined;
    const keys = qualifier.map((name) => this.analysis.keyOf(name));
    const matches = (fold: (key: string) => string) => (binding: Binding) =>
      keys.length <= binding.name.length &&
      keys.every((key, at) => fold(key) === fold(binding.name.at(at - keys.length) ?? ''));
    return this.bindings.find(matches(String)) ?? this.bindings.find(matches((key) => key.toLowerCase()));
  }
}
