import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';

/** Runs a program from PATH, or from the variable named after it, and expects no complaint. Returns its output. */
export function runLinter(program, args, options = {}) {
  const variable = program.toUpperCase().replace('-', '_');
  const { error, status, stdout, stderr } = spawnSync(process.env[variable] || program, args, {
    encoding: 'utf8',
    ...options,
  });
  expect(error, `Install ${program}, or name it in ${variable}.`).toBeUndefined();
  expect([status, stderr], stdout).toEqual([0, '']);
  return stdout;
}
