import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

/** Runs `teach` or `score`, with the model at that URL if there is one. */
export async function runCommand(name: string, args: readonly string[], url?: string) {
  const model = url && { LINEAMENT_MODEL: 'scripted', LINEAMENT_MODEL_URL: url };
  const child = spawn(process.execPath, ['--import', 'tsx', `training/${name}/main.ts`, ...args], {
    env: { PATH: process.env.PATH, NODE_ENV: 'test', ...model },
  });
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { code, stderr, result: stdout && JSON.parse(stdout) };
}

export const linesOf = (file: string) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
