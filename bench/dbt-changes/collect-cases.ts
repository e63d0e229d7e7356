import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { DEMO_FOLDER } from '@/demo/artifacts';
import { pythonEnvironment } from '@/scripts/python-environment';
import { Random } from '../random';
import { classify, type Observed, type Outcome, type Truth } from './classify';
import type { Files } from './draft';
import { planProject, writeProject } from './generate-project';
import { drawMutations, type Mutation } from './mutate';

const REQUIREMENTS = join(DEMO_FOLDER, 'requirements.txt');

export interface Case {
  /** `seed.index` */
  id: string;
  mutation: Mutation;
  baseFiles: Files;
  /** The base is dbt's artifacts alone, as production leaves them. The head has the project's files too. */
  base: string;
  head: string;
  truth: Truth;
}

export interface Collection {
  seeds: number[];
  mutationsPerSeed: number;
  /** Where dbt's artifacts and results are kept. A project that is there already is not built again. */
  cache: string;
}

/** Yields each mutation of each seed's project, with what dbt made of it. */
export async function* collectCases({ seeds, mutationsPerSeed, cache }: Collection): AsyncIterable<Case> {
  const versions = await readFile(REQUIREMENTS);
  let dbt: Dbt | undefined;
  try {
    for (const seed of seeds) {
      const plan = planProject(seed);
      const draft = writeProject(plan);
      const baseFiles = draft.finish();
      const mutations = drawMutations(plan, draft, new Random(`mutations ${seed}`), mutationsPerSeed);
      const text = JSON.stringify({
        loads: plan.loads,
        base: { files: baseFiles, queries: draft.queries },
        heads: mutations.map(({ files, queries, compileIn }) => ({ files, queries, compileIn })),
      });
      const hash = createHash('sha256').update(versions).update(text).digest('hex');
      const folder = join(cache, `${seed}-${hash.slice(0, 10)}`);
      if (!existsSync(join(folder, 'outcome.json'))) {
        await writeFiles(folder, { 'job.json': text });
        for (const [index, { files }] of mutations.entries())
          await writeFiles(join(folder, `${index}`), files);
        dbt ??= await startDbt();
        await dbt.run(folder);
      }
      const { control, heads }: { control: Observed; heads: Outcome[] } = JSON.parse(
        await readFile(join(folder, 'outcome.json'), 'utf8'),
      );
      for (const [index, mutation] of mutations.entries()) {
        const truth = classify(mutation, control, heads[index] as Outcome);
        const [base, head] = [join(folder, 'base'), join(folder, `${index}`)];
        yield { id: `${seed}.${index}`, mutation, baseFiles, base, head, truth };
      }
    }
  } finally {
    dbt?.stop();
  }
}

async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
}

interface Dbt {
  run(folder: string): Promise<void>;
  stop(): void;
}

async function startDbt(): Promise<Dbt> {
  const python = join(await pythonEnvironment('dbt', REQUIREMENTS), 'python');
  const child = spawn(python, [join(import.meta.dirname, 'run-dbt.py')], {
    env: { ...process.env, DO_NOT_TRACK: '1' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async run(folder) {
      child.stdin.write(`${folder}\n`);
      if ((await answers.next()).value !== 'done')
        throw new Error(`dbt could not finish the job in ${folder}.`);
    },
    stop: () => child.stdin.end(),
  };
}
