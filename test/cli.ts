import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { V8_FLAGS } from './v8-flags';

const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));

/** Where the SQL cache goes, unless a test names a data folder. */
const TEST_HOME = fileURLToPath(new URL('../dist/test-home', import.meta.url));

/** Starts the built command, blind to the settings of whoever runs the tests. `under` is a program that runs it. */
function start(args, env, under = []) {
  // Reading extra certificates takes Node longer than the rest of its start.
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(DATABASE_URL|DATAHUB_|LINEAMENT_|NODE_EXTRA_CA_CERTS$|PORT$)/.test(name),
  );
  const [program, ...rest] = [...under, process.execPath, ...V8_FLAGS, CLI, ...args];
  return spawn(program, rest, {
    env: { ...Object.fromEntries(own), LINEAMENT_HOME: TEST_HOME, ...env },
  });
}

export async function lineament(args, env = {}, under = []) {
  const child = start(args, env, under);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return { code, stdout, stderr };
}

export async function lineamentJson(args, env) {
  const { stdout, stderr, code } = await lineament([...args, '--format', 'json'], env);
  if (stdout === '') throw new Error(`lineament exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

export async function serve(home, { args = [], env = {}, under } = {}) {
  const child = start(['serve', '--port', '0', ...args], { LINEAMENT_HOME: home, ...env }, under);
  const exited = once(child, 'exit');
  let output = '';
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const printed = /running at (\S+)\n/.exec(output);
        if (printed) resolve(printed[1]);
      });
    }
    exited.then(() => reject(new Error(`The console did not start:\n${output}`)), reject);
  });
  return {
    url,
    pid: child.pid,
    output: () => output,
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}
