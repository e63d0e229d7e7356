import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pythonEnvironment } from '@/scripts/python-environment';
import { compare, node } from './measure';
import { editOneModel, generateSqlEstate, TUVA } from './sql-estate';

/** `home` is the data folder that the commands use. */
export async function benchLineage(scratch: string, home: string, rounds: number): Promise<void> {
  if (!existsSync(TUVA)) {
    console.log(`\nLineage from SQL is not measured: ${TUVA} does not exist. Set LINEAMENT_PUBLIC_DATA.`);
    return;
  }
  const python = join(await pythonEnvironment('sqlglot', 'bench/requirements.txt'), 'python');
  const estate = join(scratch, 'sql-estate');
  generateSqlEstate(estate);
  const emptyCache = (): void => rmSync(home, { recursive: true, force: true });
  const run = (command: string, project: string): string[] =>
    node('dist/cli.js', command, '--from', project, '--format', 'json');

  for (const [title, project, target] of [
    ['the Tuva dbt project', TUVA, '2 times'],
    ['Tuva copied ten times', estate, '5 times, within 350 MB'],
  ] as const) {
    console.log(`\nColumn lineage of ${title}`);
    const [cold = 0, , peer = 0] = compare(
      [
        { label: 'lineament lineage, empty cache', command: run('lineage', project), prepare: emptyCache },
        { label: 'lineament lineage, cached', command: run('lineage', project) },
        { label: 'sqlglot, compiled', command: [python, 'bench/sqlglot-lineage.py', project] },
      ],
      rounds,
    );
    console.log(
      `  With an empty cache it is ${(peer / cold).toFixed(1)} times as fast as sqlglot. Its target is ${target}.`,
    );
  }

  console.log('\nScanning Tuva copied ten times');
  const [first = 1, next = 0] = compare(
    [
      { label: 'the first scan', command: run('scan', estate), prepare: emptyCache },
      {
        label: 'after one model is edited',
        command: run('scan', estate),
        prepare: () => editOneModel(estate),
      },
    ],
    rounds,
  );
  console.log(
    `  It takes ${((100 * next) / first).toFixed(0)}% of the first scan's time. Its target is 25%.`,
  );
}
