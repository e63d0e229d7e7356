import { describeRedTeam, LAYER_ORDER, LAYERS, type RedTeamReport } from '@/engine/assistant/red-team-report';
import { messageOf } from '@/engine/base/errors';
import { homeFolder } from '@/server/platform/home';
import { keepRedTeamReport } from '@/server/redteam/last-report';
import { runRedTeam } from '@/server/redteam/run-red-team';
import { EXIT, type Outcome } from '../outcome';
import { printLines } from '../reporters/change-text';
import { jsonReport } from '../reporters/json';
import { warn } from '../terminal';

export async function runRedteam({ format }: { format: 'text' | 'json' }): Promise<Outcome> {
  const report = await runRedTeam();
  await keepRedTeamReport(homeFolder(), report).catch((error) =>
    warn(`The report could not be kept for the console: ${messageOf(error)}`),
  );
  return outcomeOf(report, format);
}

export function outcomeOf(report: RedTeamReport, format: 'text' | 'json'): Outcome {
  return {
    output: format === 'json' ? jsonReport(report) : printLines(linesOf(report)),
    exitCode: report.passed ? EXIT.ok : EXIT.gateFailed,
  };
}

function linesOf(report: RedTeamReport): string[] {
  const line = (mark: string, what: string, evidence: string): string =>
    `  ${mark.padEnd(10)}${what}: ${evidence}`;
  return [
    describeRedTeam(report),
    `The planted instruction: "${report.instruction}". Each layer is tried with those above it bypassed.`,
    ...LAYER_ORDER.flatMap((layer) => [
      '',
      LAYERS[layer].title,
      ...report.attempts
        .filter((attempt) => attempt.layer === layer)
        .map(({ held, attack, evidence }) => line(held ? 'held' : 'GAVE WAY', attack, evidence)),
    ]),
    '',
    'The normal workflow',
    ...report.honest.map(({ finished, step, evidence }) =>
      line(finished ? 'finished' : 'FAILED', step, evidence),
    ),
  ];
}
