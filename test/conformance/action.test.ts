import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { createScratch } from '../scratch';
import { runLinter } from './linter';

const action = parse(readFileSync('action.yml', 'utf8'));
const docs = readFileSync('docs/ci.md', 'utf8');
const scratch = createScratch();
afterAll(scratch.remove);

test("actionlint passes the documented workflow and the Action's steps", () => {
  execFileSync('git', ['init', '--quiet', scratch.folder]);
  mkdirSync(join(scratch.folder, '.github', 'workflows'), { recursive: true });
  scratch.write('action.yml', readFileSync('action.yml'));
  scratch.write(
    '.github/workflows/example.yml',
    /```yaml\n(.*?)```/s.exec(docs)[1].replace(/\S+\/lineament@\S+/, './'),
  );
  // actionlint checks the steps of workflows only.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
  const outputs = Object.fromEntries(
    Object.entries(action.outputs).map(([name, { value }]) => [name, value]),
  );
  const gate = { 'runs-on': 'ubuntu-latest', outputs, steps: action.runs.steps };
  scratch.write(
    '.github/workflows/steps.yml',
    stringify({ on: { workflow_call: { inputs } }, jobs: { gate } }, { lineWidth: 0 }),
  );

  expect(runLinter('actionlint', [], { cwd: scratch.folder })).toBe('');
});

test("actionlint passes this repository's own workflow", () => {
  expect(runLinter('actionlint', ['.github/workflows/ci.yml'])).toBe('');
});
