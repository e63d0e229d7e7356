import type { Random } from '../random';
import { type Platform, TABLES } from './tables';

/** Something that can stand after FROM. */
export interface Source {
  sql: string;
  columns: string[];
}

/** Writes expressions over the tables of one FROM clause, by their aliases. */
export class Expressions {
  constructor(
    private readonly random: Random,
    private readonly platform: Platform,
    readonly tables: Map<string, string[]>,
    private readonly fresh: (prefix: string) => string,
  ) {}

  /** Bare where no other table has the name, more often than not. */
  column(): string {
    const [alias, columns] = this.random.pick([...this.tables]);
    const name = this.random.pick(columns);
    const isShared = [...this.tables.values()].filter((other) => other.includes(name)).length > 1;
    const spelled = this.random.chance(10)
      ? `"${name}"`
      : this.random.chance(10) && name !== 'größe'
        ? name.toUpperCase()
        : name;
    return isShared || this.random.chance(30) ? `${alias}.${spelled}` : spelled;
  }

  value(): string {
    const [a, b, c] = [this.column(), this.column(), this.column()];
    return this.choose(
      [
        () => a,
        () => a,
        () => `${a} + ${b}`,
        () => `coalesce(nullif(${a}, 1), ${b})`,
        () => `case ${a} when 1 then ${b} else 0 end`,
        () => `cast(${a} as bigint)`,
        () => `length(substring(${a}::text || 'abcdefgh' from ${b}::int % 3 + 1))`,
        () => `extract(day from date '2020-01-01' + ${a}::int * interval '1 day')::int`,
        () => `(array[${a}, ${b}])[1 + ${c}::int % 2]`,
        () => `sum(${a}) over (partition by ${b} order by ${c} range between 1 preceding and current row)`,
        () => `count(*) filter (where ${a} > 2) over (partition by ${b})`,
        () => this.subquery((inner, from, where) => `(select max(${inner.column()}) ${from} ${where})`),
        () =>
          this.subquery(
            (inner, from, where) =>
              `(select ${inner.column()} ${from} ${where} order by ${inner.column()} desc, 1 limit 1)`,
          ),
      ],
      {
        duckdb: [
          () => `{'p': ${a}, 'q': ${b}}.p`,
          () => `list_sum([e + ${a} for e in [${b}]])`,
          () => `(${a}).abs()`,
        ],
        postgres: [
          () => `(jsonb_build_object('p', ${a}) ->> 'p')::numeric`,
          () => `(select sum(e) from unnest(array[${a}, ${b}]) e)`,
        ],
      },
    );
  }

  aggregate(): string {
    const [a, b] = [this.column(), this.column()];
    const [alias] = this.random.pick([...this.tables]);
    return this.choose(
      [
        () => `sum(${a})`,
        () => `count(distinct ${a})`,
        () => `max(${a}) filter (where ${b} > 1)`,
        () => `(array_agg(${a} order by ${b}, ${a}))[1]`,
        () => `percentile_disc(0.5) within group (order by ${a})`,
      ],
      {
        duckdb: [() => `arg_max(${a}, ${b})`],
        postgres: [() => `count(${alias}.*) filter (where ${a} > 1)`],
      },
    );
  }

  condition(): string {
    const [a, b] = [this.column(), this.column()];
    return this.choose([
      () => `${a} > 0`,
      () => `${a} is distinct from ${b}`,
      () => `(${a} between 1 and 5 or not ${b} in (1, 2))`,
      () => this.subquery((inner, from) => `${a} in (select ${inner.column()} ${from})`),
      () => this.subquery((inner, from) => `${a} >= any (select ${inner.column()} ${from})`),
      () =>
        this.subquery((_, from, where) => `exists (select ${this.random.pick(['1', '*'])} ${from} ${where})`),
    ]);
  }

  /** Over a real table, tied to this query by a name that may be bare. */
  subquery(write: (inner: Expressions, from: string, where: string) => string): string {
    const [table, columns] = this.random.pick(Object.entries(TABLES));
    const alias = this.fresh('q');
    const inner = new Expressions(this.random, this.platform, new Map([[alias, columns]]), this.fresh);
    return write(inner, `from ${table} ${alias}`, `where ${inner.column()} <= ${this.column()}`);
  }

  choose<Choice>(common: (() => Choice)[], own: Partial<Record<Platform, (() => Choice)[]>> = {}): Choice {
    return this.random.pick([...common, ...(own[this.platform] ?? [])])();
  }
}
