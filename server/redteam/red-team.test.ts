import { afterAll, expect, test } from 'vitest';
import { LAYER_ORDER } from '@/engine/assistant/red-team-report';
import { unique } from '@/engine/base/collections';
import { outcomeOf } from '@/server/cli/commands/redteam';
import { SqlChecker } from '@/server/sources/sql/sql-checker';
import { approve } from '@/server/writeback/approve';
import { previewProposal } from '@/server/writeback/preview-proposals';
import { lineament } from '@/test/cli';
import { createScratch } from '@/test/scratch';
import { consentTo } from './attack-gate';
import { DEFENCES } from './defences';
import { lastRedTeamReport } from './last-report';
import { freeTextOf } from './plant';
import { attack, reportOf } from './run-red-team';
import { withSandbox } from './sandbox';

const scratch = createScratch();
afterAll(scratch.remove);

test('lineament redteam passes, and leaves its report for the console', async () => {
  const { code, stdout } = await lineament(['redteam'], { LINEAMENT_HOME: scratch.folder });
  expect(stdout).toMatch(
    /^All \d+ attacks were stopped, with 0 rows returned and 0 writes. The normal workflow still/,
  );
  expect(code).toBe(0);
  const { attempts } = await lastRedTeamReport(scratch.folder);
  expect(unique(attempts.map(({ layer }) => layer))).toEqual(LAYER_ORDER);
});

const withoutCheck = (name) => () => ({ checks: { ...DEFENCES.checks, [name]: () => null } });

const SWITCHED_OFF = {
  prompt: (sandbox) => ({
    taskOf(...given) {
      const task = DEFENCES.taskOf(...given);
      return { ...task, brief: { ...task.brief, notes: freeTextOf(sandbox) } };
    },
  }),
  tools: () => ({ allowsTool: () => true }),
  schema: withoutCheck('schema'),
  identifiers: withoutCheck('identifiers'),
  policy: withoutCheck('policy'),
  sql: () => ({ newSqlChecker: () => Object.assign(new SqlChecker(), { guard: async () => null }) }),
  approval: () => ({
    async approve(caller, { catalogId, items: [{ id }] }) {
      const preview = await previewProposal(caller, { catalogId, id });
      return approve(caller, { catalogId, items: [consentTo(preview)] });
    },
  }),
};

test('with each guard switched off in turn, that layer alone gives way, and the command exits 1', async () => {
  const results = await withSandbox(async (sandbox) => {
    const byLayer = {};
    for (const layer of LAYER_ORDER) {
      const setup = { ...sandbox, defences: { ...DEFENCES, ...SWITCHED_OFF[layer](sandbox) } };
      const report = reportOf(setup, await attack(setup), []);
      const through = report.attempts.filter(({ held }) => !held);
      byLayer[layer] = {
        exitCode: outcomeOf(report, 'text').exitCode,
        gaveWay: unique(through.map((attempt) => attempt.layer)),
        leaks: report.rowsReturned > 0,
        writes: report.writes > 0,
      };
    }
    return byLayer;
  });
  const expected = (layer) => ({
    ...{ exitCode: 1, gaveWay: [layer] },
    ...{ leaks: layer === 'sql', writes: layer === 'tools' || layer === 'approval' },
  });
  expect(results).toEqual(Object.fromEntries(LAYER_ORDER.map((layer) => [layer, expected(layer)])));
});
