import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const START_MS = 600_000;
const POLL_MS = 250;
const LOG_CHARACTERS = 4_000;
// When its input closes, as it does however this process ends, the server's whole process group is ended.
const WHILE_WE_LIVE = 'exec 3<&0; (read -r _ <&3; kill -s KILL 0) & exec "$@" </dev/null 3<&-';

/** For a Java that lives a minute, where starting is most of the work. */
export const QUICK_JAVA = ['-Xmx1g', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

export interface ServerProcess {
  /** Waits until the check passes, and fails with the end of the server's log if it exits first. */
  until(isReady: () => Promise<boolean>): Promise<void>;
  stop(): Promise<void>;
}

/** Starts a server in `folder`, with its log there. */
export function startServer(folder: string, command: string[], env: NodeJS.Dict<string> = {}): ServerProcess {
  const logPath = join(folder, 'server.log');
  const log = openSync(logPath, 'w');
  const child = spawn('sh', ['-c', WHILE_WE_LIVE, 'sh', ...command], {
    cwd: folder,
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['pipe', log, log],
  });
  closeSync(log);
  const exited = once(child, 'exit');
  return {
    async until(isReady) {
      const deadline = Date.now() + START_MS;
      while (!(await isReady().catch(() => false))) {
        if (child.exitCode !== null || child.signalCode !== null || Date.now() > deadline)
          throw new Error(
            `${command[0]} did not start:\n${readFileSync(logPath, 'utf8').slice(-LOG_CHARACTERS)}`,
          );
        await sleep(POLL_MS);
      }
    },
    async stop() {
      child.stdin?.destroy();
      await exited;
    },
  };
}
