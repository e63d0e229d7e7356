import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pythonEnvironment } from '@/scripts/python-environment';
import { compare, node } from './measure';

/** `home` is the data folder that the commands use. */
export async function benchLineage(home: string, rounds: number): Promise<void> {
  const project = join(process.env.LINEAMENT_PUBLIC_DATA || '../shared', 'data', 'dbt', 'tuva-snowflake-v7');
  console.log('\nColumn lineage of the Tuva dbt project');
  if (!existsSync(project)) {
    console.log(`  Not measured: ${project} does not exist. Set LINEAMENT_PUBLIC_DATA.`);
    return;
  }
  const python = join(await pythonEnvironment('sqlglot', 'bench/requirements.txt'), 'python');
  const command = node('dist/cli.js', 'lineage', '--from', project, '--format', 'json');
  const [cold = 0, , peer = 0] = compare(
    [
      {
        label: 'lineament lineage, empty cache',
        command,
        prepare: () => rmSync(home, { recursive: true, force: true }),
      },
      { label: 'lineament lineage, cached', command },
      { label: 'sqlglot', command: [python, 'bench/sqlglot-lineage.py', project] },
    ],
    rounds,
  );
  console.log(
    `  With an empty cache it is ${(peer / cold).toFixed(1)} times as fast as sqlglot. Its target is 3 times, within 1 GB.`,
  );
}
