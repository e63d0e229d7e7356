import { access } from 'node:fs/promises';
import { LineamentError, messageOf } from '@/engine/base/errors';
import { DUCKDB } from '@/engine/sql/dialects/duckdb';
import { explainFileError } from '@/server/platform/file-errors';
import { type Adapter, type Cause, type Connection, failure } from './adapter';

export const OFFLINE = { autoinstall_known_extensions: 'false', autoload_known_extensions: 'false' };

const CAUSES: [RegExp, Cause][] = [
  [/^Binder Error: Catalog .* does not exist/, 'database'],
  [/^Catalog Error/, 'table'],
  [/^Binder Error/, 'column'],
];

export const duckdb: Adapter = {
  dialect: DUCKDB,
  example: 'duckdb:FILE',
  form: {
    note: 'The file is opened read-only.',
    fields: [
      {
        name: 'path',
        label: 'File',
        placeholder: '/path/to/file.duckdb',
        hint: 'On the machine that runs this console.',
      },
    ],
    signIns: [],
  },
  addressOf: ({ path }) => `duckdb:${path}`,
  parse(address) {
    const isFileName = !/^[a-z][a-z0-9+.-]+:/i.test(address) && /\.(duckdb|ddb|db)$/i.test(address);
    const path = isFileName ? address : /^duckdb:(?:\/\/)?(.*)/is.exec(address)?.[1];
    return path ? { label: `DuckDB at ${path}`, connect: () => openFile(path) } : null;
  },
};

export async function openFile(path: string): Promise<Connection> {
  // A bundled CommonJS package that is loaded late has only a default export.
  const { DuckDBInstance } = (await import('@duckdb/node-api')).default;
  await access(path).catch((error) => explainFileError(path, error));
  const instance = await DuckDBInstance.create(path, { ...OFFLINE, access_mode: 'READ_ONLY' }).catch(
    (error) => {
      if (/lock/i.test(messageOf(error))) throw failure('locked');
      throw new LineamentError('bad-input', `${path} is not a DuckDB database that can be opened.`);
    },
  );
  const connection = await instance.connect();
  return {
    async run(sql, { signal }) {
      const interrupt = (): void => connection.interrupt();
      signal.addEventListener('abort', interrupt);
      try {
        return (await connection.runAndReadAll(sql)).getRows();
      } catch (error) {
        const message = messageOf(error);
        throw failure(
          CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? 'other',
          /^[A-Za-z ]+ Error(?=:)/.exec(message)?.[0],
        );
      } finally {
        signal.removeEventListener('abort', interrupt);
      }
    },
    async close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
