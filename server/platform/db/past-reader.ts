import type { ClientBase, QueryConfig, QueryResult } from 'pg';

// A cursor sees the data as it was when it was declared, and a stable function sees what its caller sees.
// So a query that such a function opens sees nothing that the transaction has written since, and may write nothing.
// https://www.postgresql.org/docs/current/xfunc-volatility.html

/** An error must not escape, since that would end the cursor. */
const CREATE_OPENER = `
  CREATE FUNCTION pg_temp.open_answer() RETURNS void LANGUAGE plpgsql STABLE AS $$
  DECLARE answer refcursor := 'answer';
  BEGIN
    OPEN answer NO SCROLL FOR EXECUTE current_setting('lineament.query');
  EXCEPTION WHEN OTHERS THEN NULL;
  END $$`;

const DECLARE_PAST = `
  DECLARE past NO SCROLL CURSOR FOR
  SELECT pg_temp.open_answer() FROM (SELECT generate_series(1, 2147483647)) AS turns`;

/** Null if it cannot be answered so, as when it writes, locks or fails. The transaction is then unharmed. */
export type PastReader = (query: QueryConfig) => Promise<QueryResult | null>;

/** For a transaction that has written nothing yet. Call the result only while none of its statements is under way. */
export async function openPastReader(client: ClientBase): Promise<PastReader> {
  const { rows } = await client.query("SELECT to_regproc('pg_temp.open_answer') AS opener");
  if (!rows[0].opener) await client.query(CREATE_OPENER);
  await client.query(DECLARE_PAST);

  return async ({ text, values = [], ...shape }) => {
    // Only text can be quoted.
    if (values.flat().some(ArrayBuffer.isView)) return null;
    await client.query('SAVEPOINT reading');
    try {
      await client.query(storeQuery(text, values));
      const fetch = { ...shape, text: 'FETCH past; FETCH ALL answer; CLOSE answer; RELEASE reading' };
      const [, answer] = (await client.query(fetch)) as unknown as [QueryResult, QueryResult];
      return answer;
    } catch {
      await client.query('ROLLBACK TO reading; RELEASE reading');
      return null;
    }
  };
}

/** The function can pass on no parameters, so Postgres quotes each value into its place. */
function storeQuery(text: string, values: unknown[]): QueryConfig {
  const template = text
    .replaceAll('%', '%%')
    .replace(/'[^']*'|\$(\d+)/g, (quoted, number) => (number ? `%${number}$L` : quoted));
  const list = values.map((_, index) => `$${index + 2}`).join();
  return {
    text: `SELECT FROM set_config('lineament.query', format($1, VARIADIC ARRAY[${list}]::text[]), true)`,
    values: [template, ...values],
  };
}
