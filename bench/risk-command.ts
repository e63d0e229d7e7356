import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatNumber } from '@/engine/base/prose';
import { pythonEnvironment } from '@/scripts/python-environment';
import { type Contender, compare, node } from './measure';
import { bareQuery, PEOPLE_COLUMNS, surveyOf } from './people';

const RUN_QUERY = `require('@duckdb/node-api').DuckDBInstance.create()
  .then((instance) => instance.connect())
  .then((connection) => connection.runAndReadAll(process.argv[1]))`;

function lineament(command: string, path: string, ...more: string[]): Contender {
  return {
    label: `lineament ${command}`,
    command: node(
      'dist/cli.js',
      command,
      '--csv',
      path,
      '--columns',
      String(PEOPLE_COLUMNS),
      '--format',
      'json',
      ...more,
    ),
  };
}

/** pycanon is left out of the large run, where it would take many minutes. */
export async function benchCommand(path: string, rounds: number, hasPeer: boolean): Promise<void> {
  const contenders = [
    lineament('measure', path),
    { label: 'bare DuckDB GROUP BY', command: node('-e', RUN_QUERY, bareQuery(path)) },
    lineament('mitigate', path, '--out', `${path}.mitigated`),
  ];
  if (hasPeer) {
    const python = join(await pythonEnvironment('pycanon', 'bench/pycanon-requirements.txt'), 'python');
    contenders.push({ label: 'pycanon', command: [python, 'bench/pycanon-k.py', path] });
  }
  const [ours = 0, bare = 0, , peer] = compare(contenders, rounds);
  const against = peer ? `, and is ${(peer / ours).toFixed(1)} times as fast as pycanon` : '';
  console.log(`  The command takes ${(ours / bare).toFixed(1)} times the bare query${against}.`);
}

const WIDE = { rows: 200, columns: 2_000 };

/** A survey with every answer kept, where the work grows with the columns and not with the rows. */
export function benchWideFile(path: string, rounds: number): void {
  const questions = Array.from({ length: WIDE.columns - 2 }, (_, at) => `q${at}`);
  writeFileSync(path, surveyOf(questions, WIDE.rows));
  console.log(`\nMitigating ${WIDE.rows} rows of ${formatNumber(WIDE.columns)} columns, all kept`);
  const flags = ['--columns', 'age,postcode', '--keep', String(questions), '--out', `${path}.mitigated`];
  const bareCopy = `COPY (FROM read_csv('${path}', all_varchar = true)) TO '${path}.copied'`;
  compare(
    [
      { label: 'lineament mitigate', command: node('dist/cli.js', 'mitigate', '--csv', path, ...flags) },
      { label: 'bare DuckDB COPY', command: node('-e', RUN_QUERY, bareCopy) },
    ],
    rounds,
  );
  console.log('  Its budget is 2 s.');
}
