// Plain JavaScript, because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {});
const { dependencies, devDependencies } = readJson('package.json');

// Versions are pinned exactly, so comparing them tells whether an install is current. An alias ends in its version.
const isCurrent = Object.entries({ ...dependencies, ...devDependencies }).every(
  ([name, version]) => readJson(`node_modules/${name}/package.json`).version === version.split('@').at(-1),
);

if (!isCurrent) {
  console.error('Installing dependencies…');
  // The flags undo what a surrounding `npm install --global` or `--omit=dev` passes down.
  const command = 'npm ci --global=false --prefix . --include=dev --ignore-scripts --loglevel=error';
  process.exit(spawnSync(command, { shell: true, stdio: ['ignore', 2, 2] }).status ?? 1);
}
