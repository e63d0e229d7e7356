import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pythonEnvironment } from '@/scripts/python-environment';

const DEMO = join(import.meta.dirname, '..', 'demo');

/** The demo as a user would have it: compiled, in a folder of a git repository whose origin is a bare one. */
export async function checkOutDemo(parent, edits = {}) {
  const [root, origin] = [join(parent, 'work tree'), join(parent, 'acme', 'analytics.git')];
  const folder = join(root, 'dbt');
  for (const name of ['dbt_project.yml', 'profiles.yml', 'macros', 'models'])
    cpSync(join(DEMO, name), join(folder, name), { recursive: true });
  cpSync(join(DEMO, 'catalogs', 'faulty', 'dbt'), join(folder, 'target'), { recursive: true });
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  for (const [path, edit] of Object.entries({ '.gitignore': 'target\n', ...edits }))
    writeFileSync(join(folder, path), typeof edit === 'string' ? edit : edit(read(path)));

  const env = {
    ...{ GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', DBT_PROFILES_DIR: '' },
    LINEAMENT_DBT: join(await pythonEnvironment('dbt', join(DEMO, 'requirements.txt')), 'dbt'),
    DEMO_WAREHOUSE: join(parent, 'harbourlight.duckdb'),
  };
  const git = (...args) =>
    execFileSync('git', args, { cwd: folder, env: { ...process.env, ...env }, stdio: 'pipe' })
      .toString()
      .trim();
  mkdirSync(origin, { recursive: true });
  git('init', '--bare', origin);
  git('init', '--initial-branch=main', root);
  git('config', 'user.name', 'ana');
  git('config', 'user.email', 'ana@example.com');
  git('add', '--all');
  git('commit', '--message=Start');
  git('remote', 'add', 'origin', origin);
  git('push', 'origin', 'main');

  return {
    ...{ folder, origin, env, git, read },
    /** Everything that a fix must leave alone. */
    state: () => [
      ...['HEAD', 'index'].map((name) => readFileSync(join(root, '.git', name), 'hex')),
      git('rev-parse', 'HEAD'),
      ...readdirSync(folder, { recursive: true }).map((path) => [path, /\.\w+$/.test(path) && read(path)]),
    ],
  };
}
