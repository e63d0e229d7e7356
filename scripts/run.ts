import { spawnSync } from 'node:child_process';

const QUIET_TOOLS = {
  NEXT_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
  PRISMA_HIDE_UPDATE_MESSAGE: '1',
};

/** Runs one of the project's tools with its telemetry off, and exits if it fails. */
export function run(command: string, env: Record<string, string> = {}): void {
  const { status } = spawnSync(command, {
    shell: true,
    stdio: 'inherit',
    env: { ...process.env, ...QUIET_TOOLS, ...env },
  });
  if (status !== 0) process.exit(status ?? 1);
}
