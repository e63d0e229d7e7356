import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** Runs a console from the command at `bin` for the length of a task, with its data in `home`. */
export async function withConsole(
  bin: string,
  home: string,
  task: (url: string, pid: number | undefined) => Promise<void>,
  { cwd, databaseUrl = '' }: { cwd?: string; databaseUrl?: string } = {},
): Promise<void> {
  const server = spawn(bin, ['serve', '--port', '0'], {
    cwd,
    env: { ...process.env, LINEAMENT_HOME: home, DATABASE_URL: databaseUrl, LINEAMENT_LOG_LEVEL: 'warn' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  try {
    await task(await urlPrintedBy(server.stdout), server.pid);
  } finally {
    server.kill();
    await exited;
  }
}

async function urlPrintedBy(output: NodeJS.ReadableStream): Promise<string> {
  let text = '';
  return new Promise((resolve, reject) => {
    output.on('data', (chunk) => {
      text += chunk;
      const url = /(http:\S+)\n/.exec(text)?.[1];
      if (url) resolve(url);
    });
    output.on('end', () => reject(new Error(`The console did not start: ${text}`)));
  });
}
