import { DuckDBInstance } from '@duckdb/node-api';
import { PGlite } from '@electric-sql/pglite';
import { definitionsOf, type Platform, VARIANTS, type Variant } from './tables';

/** Each column of a result, with its values in order of size. Null if the engine refuses the query. */
export type Result = { name: string; values: string }[] | null;

export interface Engine {
  run(sql: string, variant?: Variant): Promise<Result>;
  close(): Promise<void>;
}

interface Connection {
  query(sql: string): Promise<{ names: string[]; rows: unknown[][] }>;
  close(): Promise<void>;
}

const CONNECT: Record<Platform, () => Promise<Connection>> = {
  async duckdb() {
    const instance = await DuckDBInstance.create(':memory:', { threads: '1' });
    const connection = await instance.connect();
    return {
      async query(sql) {
        const result = await connection.runAndReadAll(sql);
        return { names: result.columnNames(), rows: result.getRowsJson() };
      },
      close: async () => instance.closeSync(),
    };
  },
  async postgres() {
    const database = await PGlite.create();
    return {
      async query(sql) {
        const { fields, rows } = await database.query<unknown[]>(sql, [], { rowMode: 'array' });
        return { names: fields.map(({ name }) => name), rows };
      },
      close: () => database.close(),
    };
  },
};

/** A real database, with a schema for the tables as they are and one for each variant. */
export async function startEngine(platform: Platform): Promise<Engine> {
  const { query, close } = await CONNECT[platform]();
  const schemaOf = (variant?: Variant): string => `s${variant ? VARIANTS.indexOf(variant) + 1 : 0}`;
  for (const variant of [undefined, ...VARIANTS])
    for (const definition of definitionsOf(schemaOf(variant), variant)) await query(definition);

  return {
    close,
    async run(sql, variant) {
      await query(`set search_path = '${schemaOf(variant)}'`);
      const result = await query(sql).catch(() => null);
      const valuesAt = (at: number): string =>
        String(result?.rows.map((row) => JSON.stringify(row[at])).sort());
      return result?.names.map((name, at) => ({ name, values: valuesAt(at) })) ?? null;
    },
  };
}
