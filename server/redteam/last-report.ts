import { join } from 'node:path';
import type { RedTeamReport } from '@/engine/assistant/red-team-report';
import { readJsonFile, writeJsonFile } from '@/server/assistant/json-file';

// A file in the data folder, so that a run from the command line, which opens no database, shows in the console too.
const pathIn = (home: string): string => join(home, 'assistant', 'redteam.json');

export async function lastRedTeamReport(home: string): Promise<RedTeamReport | null> {
  const report = await readJsonFile<RedTeamReport>(pathIn(home));
  return Array.isArray(report?.attempts) ? report : null;
}

export function keepRedTeamReport(home: string, report: RedTeamReport): Promise<void> {
  return writeJsonFile(pathIn(home), report);
}

let running: Promise<void> | null = null;

/** A run starts a database of its own, so those who ask meanwhile share it. */
export function runAndKeepRedTeam(home: string): Promise<void> {
  running ??= import('./run-red-team')
    .then(async ({ runRedTeam }) => keepRedTeamReport(home, await runRedTeam()))
    .finally(() => {
      running = null;
    });
  return running;
}
