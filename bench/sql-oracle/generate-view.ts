import { Random } from '../random';
import { Expressions, type Source } from './expressions';
import { type Platform, TABLES } from './tables';

const MAX_LAYERS = 3;

/** A query that depends on its seed alone. A few are not valid, and the engine says which. */
export function generateView(platform: Platform, seed: number): string {
  return new Generator(platform, new Random(`${platform} ${seed}`)).view();
}

class Generator {
  private names = 0;
  private readonly ctes: string[] = [];

  constructor(
    private readonly platform: Platform,
    private readonly random: Random,
  ) {}

  view(): string {
    if (this.random.chance(15)) this.ctes.push(`unread as (${this.select(this.table()).sql})`);
    let query = this.select(this.table());
    for (let layers = this.random.below(MAX_LAYERS); layers > 0; layers--)
      query = this.select(this.named(query));
    const keyword = this.ctes.some((cte) => cte.startsWith('walk')) ? 'with recursive' : 'with';
    return this.ctes.length > 0 ? `${keyword} ${this.ctes.join(',\n')}\n${query.sql}` : query.sql;
  }

  private readonly fresh = (prefix: string): string => `${prefix}${this.names++}`;

  private table(): Source {
    const [sql, columns] = this.random.pick(Object.entries(TABLES));
    return { sql, columns };
  }

  private named({ sql, columns }: Source): Source {
    if (this.random.chance(35)) return { sql: `(${sql})`, columns };
    if (this.random.chance(10)) {
      const [name, seed, step] = [this.fresh('walk'), this.random.pick(columns), this.table()];
      const next = `select ${name}.n + 1, ${this.random.pick(step.columns)}::numeric from ${name}, ${step.sql} where ${name}.n < 1`;
      this.ctes.push(
        `${name} (n, reached) as (select 0, ${seed}::numeric from (${sql}) origin union all ${next})`,
      );
      return { sql: name, columns: ['n', 'reached'] };
    }
    const name = this.fresh('c');
    const renamed = this.random.chance(15) ? columns.map(() => this.fresh('x')) : undefined;
    this.ctes.push(`${name}${renamed ? ` (${renamed.join(', ')})` : ''} as (${sql})`);
    return { sql: name, columns: renamed ?? columns };
  }

  private select(source: Source): Source {
    const { random, fresh } = this;
    const alias = fresh('t');
    const terms = new Expressions(random, this.platform, new Map([[alias, source.columns]]), fresh);
    const join = random.chance(45) ? this.join(source, terms) : '';
    const from = `from ${source.sql} ${alias}${join}${random.chance(50) ? ` where ${terms.condition()}` : ''}`;
    const [x, y, own] = [fresh('x'), fresh('x'), source.columns];
    const [one, key, other] = [random.pick(own), terms.column(), terms.column()];
    const pair = (sql: string): Source => ({ sql, columns: [x, y] });
    const plain = (): string => `select ${terms.value()} as ${x}, ${terms.value()} ${y} ${from}`;
    const second = this.table();

    return terms.choose<Source>(
      [
        () => pair(plain()),
        () => pair(plain()),
        () => ({ sql: `select ${random.chance(25) ? 'distinct ' : ''}${alias}.* ${from}`, columns: own }),
        () => ({ sql: `select ${alias}.*, ${terms.value()} as ${x} ${from}`, columns: [...own, x] }),
        () => ({
          sql: `select ${alias}.${one}, ${terms.value()} as ${x} ${from} order by ${one}, 2 desc limit 4`,
          columns: [one, x],
        }),
        () => ({
          sql: `select ${terms.value()} as ${one}, ${key} as ${x} ${from} order by ${one}, ${other}`,
          columns: [one, x],
        }),
        () =>
          pair(
            `select ${key} as ${x}, ${terms.aggregate()} as ${y} ${from} group by ${random.pick(['1', x, key, `rollup (${key}, ${other})`])}`,
          ),
        () =>
          pair(
            `select 1 as ${x}, ${terms.aggregate()} as ${y} ${from} group by ${key} having ${terms.aggregate()} > 0`,
          ),
        () =>
          pair(
            `select distinct on (${key}) ${key} as ${x}, ${other} as ${y} ${from} order by ${key}, ${terms.column()} desc, 2`,
          ),
        () =>
          pair(
            `select ${key} as ${x}, rank() over w as ${y} ${from} window w as (partition by ${other} order by ${terms.column()})`,
          ),
        () => {
          const operator = random.pick(['union all', 'union', 'except', 'intersect']);
          const tail = random.chance(40) ? ` order by ${x}, 2 limit 5` : '';
          return pair(
            `${plain()} ${operator} select ${random.pick(second.columns)}, ${random.pick(second.columns)} from ${second.sql}${tail}`,
          );
        },
        () => ({
          sql: `select * from people union all select * from ${random.pick(['people', 'stock'])}`,
          columns: TABLES.people ?? [],
        }),
      ],
      {
        duckdb: [
          () => ({
            sql: `select ${alias}.* exclude (${one}), 1 as ${x} ${from}`,
            columns: [...own.filter((name) => name !== one), x],
          }),
          () => ({ sql: `select ${alias}.* replace (${terms.value()} as ${one}) ${from}`, columns: own }),
          () => ({
            sql: `select ${alias}.* rename (${one} as ${x}) ${from}`,
            columns: own.map((name) => (name === one ? x : name)),
          }),
          () =>
            pair(
              `select ${terms.value()} as ${x}, ${x} * 2 as ${y} ${from} qualify rank() over (order by ${key}) < 5`,
            ),
          () =>
            pair(
              `from ${source.sql} ${alias}${join} select ${key} as ${x}, ${terms.aggregate()} as ${y} group by all order by all`,
            ),
          () => ({
            sql: `select max(columns('^(${own.slice(0, 2).join('|')})$')) from ${source.sql}`,
            columns: own.slice(0, 2),
          }),
          () =>
            pair(
              `select ${key} as ${x} ${from} union all by name select ${random.pick(second.columns)} as ${y} from ${second.sql}`,
            ),
          () =>
            pair(
              `select ${x}, ${y} from ${source.sql} pivot (sum(${one}) for ${random.pick(own)} in (1 as ${x}, 2 as ${y}))`,
            ),
          () =>
            pair(
              `select length(n) as ${x}, ${y} from ${source.sql} unpivot (${y} for n in (${random.sample(own, 2).join(', ')}))`,
            ),
        ],
        postgres: [() => pair(`select ${key} as ${x}, length(to_jsonb(${alias})::text) as ${y} ${from}`)],
      },
    );
  }

  /** Adds a table to `terms`. */
  private join(left: Source, terms: Expressions): string {
    const { random } = this;
    const [alias, name, right, key] = [this.fresh('t'), this.fresh('x'), this.table(), terms.column()];
    const side = random.pick(['', 'left ', 'right ', 'full ']);
    const shared = left.columns.filter((column) => right.columns.includes(column));
    const [first] = terms.tables.keys();
    const on = `on ${first}.${random.pick(left.columns)} = ${alias}.${random.pick(right.columns)}`;
    const { sql, columns } = terms.choose<Source>(
      [
        () => ({ ...right, sql: ` ${side}join ${right.sql} ${alias} ${on}` }),
        () => ({ ...right, sql: ` ${side}join (select * from ${right.sql}) ${alias} ${on}` }),
        () => ({
          ...right,
          sql: ` ${side}join ${right.sql} ${alias} ${shared[0] ? `using (${shared[0]})` : on}`,
        }),
        () => ({
          ...right,
          sql: shared[0] ? ` natural join ${right.sql} ${alias}` : `, ${right.sql} ${alias}`,
        }),
        () => ({
          columns: [name],
          sql: `, (select max(${random.pick(right.columns)}) as ${name} from ${right.sql}) ${alias}`,
        }),
        () => ({ columns: [name], sql: ` cross join unnest(array[${key}, 1]) ${alias} (${name})` }),
        () => ({
          columns: [name],
          sql: terms.subquery(
            (inner, from, where) =>
              ` cross join lateral (select ${inner.column()} as ${name} ${from} ${where}) ${alias}`,
          ),
        }),
      ],
      {
        duckdb: [
          () => ({ columns: [], sql: ` ${random.pick(['semi', 'anti'])} join ${right.sql} ${alias} ${on}` }),
        ],
      },
    );
    if (columns.length > 0) terms.tables.set(alias, columns);
    return sql;
  }
}
