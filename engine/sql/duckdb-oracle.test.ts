import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { brief, catalogOfView } from '@/test/sql';

const TABLES = { t: ['k', 'ta', 'tb', 'tc'], u: ['k', 'ua', 'ub'], w: ['k', 'wa', 'wb'] };

/** Writes a valid query from a stream of choices. No two columns share a name, but for the join key. */
function generate(next) {
  const pick = (options) => options[next() % options.length];
  const sometimes = () => next() % 3 === 0;
  const ctes = [];
  let names = 0;

  function layer(input, depth) {
    const alias = `r${names++}`;
    const any = () => `${sometimes() ? `${alias}.` : ''}${pick(input.columns)}`;
    const value = () =>
      pick([
        any,
        () => `${any()} + ${any()}`,
        () => `case when ${any()} > 0 then ${any()} end`,
        () => `sum(${any()}) over (partition by ${any()})`,
      ])();
    const where = pick([
      () => '',
      () => `where ${any()} > 1`,
      () => `where ${any()} in (select wa from w)`,
      () => `where exists (select 1 from w as e where e.wb = ${alias}.${pick(input.columns)})`,
    ])();
    const fresh = () => `x${names++}`;
    const others = input.columns.filter((name) => name !== 'k');
    const [first, second] = [fresh(), fresh()];
    const dropped = pick(others);
    const shape = pick([
      () => ({ list: '*', columns: input.columns }),
      () => ({ list: `*, ${value()} as ${first}`, columns: [...input.columns, first] }),
      () => ({
        list: `* exclude (${dropped}), 1 as ${first}`,
        columns: [...input.columns.filter((name) => name !== dropped), first],
      }),
      () => ({ list: `* replace (${any()} + 1 as ${dropped})`, columns: input.columns }),
      () => ({ list: `k, ${value()} as ${first}, ${any()} as ${second}`, columns: ['k', first, second] }),
      () => ({
        list: `k, ${any()} as ${first}, ${first} * 2 as ${second}`,
        columns: ['k', first, second],
        tail: `order by ${any()}`,
      }),
      () => ({
        list: `k, max(${any()}) as ${first}`,
        columns: ['k', first],
        tail: `group by k, ${any()} having min(${any()}) > 0`,
      }),
      () => ({
        list: `k, ${any()} as ${first}`,
        columns: ['k', first],
        tail: `qualify row_number() over (order by ${any()}) = 1`,
      }),
      () => ({
        list: `k, ${any()} as ${first}`,
        columns: ['k', first],
        tail: `union all select k, ${pick(['wa', 'wb'])} from w`,
      }),
    ])();
    const sql = `select ${shape.list} from ${input.sql} as ${alias} ${where} ${shape.tail ?? ''}`;
    if (depth === 0) return sql;
    return layer(name(sql, shape.columns), depth - 1);
  }

  function name(sql, columns) {
    if (sometimes()) return { sql: `(${sql})`, columns };
    ctes.push(`c${ctes.length} as (${sql})`);
    return { sql: `c${ctes.length - 1}`, columns };
  }

  const joined = [...TABLES.t, 'ua', 'ub'];
  const start = pick([
    () => ({ sql: 't', columns: TABLES.t }),
    () => name(`select * from t ${pick(['', 'left', 'full'])} join u using (k)`, joined),
    () =>
      name(`select t.*, u.ua from t join u on t.${pick(TABLES.t)} = u.${pick(TABLES.u)}`, [
        ...TABLES.t,
        'ua',
      ]),
    () => name('select * from u union all select * from w', TABLES.u),
  ])();
  if (sometimes()) ctes.push('unread as (select wa, wb from w)');
  const body = layer(start, next() % 4);
  return ctes.length > 0 ? `with ${ctes.join(', ')} ${body}` : body;
}

test('DuckDB refuses a query without a column exactly when we say that the query needs it', {
  timeout: 300_000,
}, async () => {
  const connection = await (await DuckDBInstance.create(':memory:')).connect();
  const columns = Object.entries(TABLES).flatMap(([table, names]) => names.map((name) => `${table}.${name}`));
  // A schema for each missing column, and one that is whole.
  for (const [at, missing] of [...columns, null].entries()) {
    await connection.run(`create schema s${at}`);
    for (const [table, names] of Object.entries(TABLES)) {
      await connection.run(
        `create table s${at}.${table} (${names.filter((name) => `${table}.${name}` !== missing).map((name) => `${name} int`)})`,
      );
    }
  }
  const runsIn = (schema, sql) =>
    connection.run(`use s${schema}; describe ${sql}`).then(
      () => true,
      () => false,
    );
  const schemas = Object.fromEntries(
    Object.entries(TABLES).map(([table, names]) => [table, names.join(', ')]),
  );

  const choices = fc.noBias(fc.array(fc.nat(1000), { minLength: 120, maxLength: 120 }));
  for (const stream of fc.sample(choices, { numRuns: 300, seed: 20 })) {
    const sql = generate(() => stream.pop() ?? 0);
    expect(await runsIn(columns.length, sql), sql).toBe(true);
    const refused = [];
    for (const [at, column] of columns.entries()) if (!(await runsIn(at, sql))) refused.push(column);

    const { sqlFacts, edges, unparsed } = catalogOfView('duckdb', sql, schemas);
    const needed = new Set([...sqlFacts.values()][0][0].references.map(({ column }) => brief(column)));
    expect([unparsed, columns.filter((column) => needed.has(column))], sql).toEqual([[], refused]);
    expect(
      edges.map(({ from }) => brief(from)),
      sql,
    ).toEqual(expect.arrayContaining(refused));
  }
});
