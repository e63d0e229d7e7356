// Overview, the inbox, the track record and the audit trail must all agree with a simple model, after every step.
import '@/test/seed-properties';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useServices } from '@/test/services';
import * as commands from '@/test/status-model/commands';
import { readScreens, sourceRecords } from '@/test/status-model/estate';
import { createModel } from '@/test/status-model/model';
import { openCatalog } from '@/test/write-back';

const app = useServices();
const SCALE = Number(process.env.FUZZ_RUNS ?? 1);
const COMMANDS = new Map(Object.entries(commands));
const WEIGHTS = { approve: 4, undo: 3, retry: 3, refuse: 2, wipe: 2, reopen: 3, editScope: 2, editRule: 2 };

async function setUp(target) {
  const catalog = await openCatalog(
    app,
    target,
    sourceRecords(() => true),
  );
  return { model: createModel(catalog.standIn !== null), real: { app, api: app.api, catalog } };
}

const sequences = fc.commands(
  [...COMMANDS].flatMap(([name, make]) => Array(WEIGHTS[name] ?? 1).fill(fc.nat(11).map(make))),
  { maxCommands: 40, size: 'max' },
);

test.each([
  ['DataHub v1.7.0', 3],
  ['a local catalog', 1],
])('random events on %s', { timeout: 240_000 * SCALE }, async (target, runs) => {
  await fc.assert(
    fc.asyncProperty(sequences, (sequence) => fc.asyncModelRun(() => setUp(target), sequence)),
    // Shrinking would replay hundreds of sequences, and the message already ends at the step that went wrong.
    { numRuns: runs * SCALE, endOnFailure: true },
  );
});

test.each([
  [
    'a refused approval and a refused undo are called failed, until a retry works',
    'refuse, approve email, refuse, retry, refuse, undo',
    { approvals: ['undo-failed'], trackRecord: { undone: 0, held: 1 }, searchForFailed: { undone: 1 } },
  ],
  [
    'a fix that is undone neither holds nor regresses, and makes nothing new',
    'approve email, undo',
    { inbox: { email: 'open' }, trackRecord: { undone: 1, held: 0 }, overview: { appeared: [], fixed: [] } },
  ],
  [
    'a loosened rule sets a finding aside, until it is really fixed',
    'editRule, editRule, rescan, editRule, accept badge, editRule, editRule, editRule, reimport badge',
    { inbox: { badge: 'resolved' }, overview: { fixed: ['badge'] } },
  ],
  [
    'the backlog and the incident outlast a dismissal and a narrower scope',
    'approve break, accept break, dismiss break, reopen break, editScope break, editScope',
    { inbox: { break: 'backlog' }, catalog: ['break'] },
  ],
  [
    'a fix that is undone returns its finding to the backlog, and one that is wiped does not',
    'editRule, accept email, accept badge, approve email, undo, approve badge, wipe badge',
    { inbox: { email: 'backlog', badge: 'regressed' } },
  ],
  [
    'what is reopened while the policy hides it stays set aside, and then returns to where it was',
    'accept email, dismiss email, editScope email, reopen email, editScope',
    { inbox: { email: 'backlog' } },
  ],
  [
    'a retry works when a later approval has made the tag that it lacked',
    'editRule, refuse, approve email, refuse, approve badge, retry',
    { approvals: ['verified', 'verified'] },
  ],
])('%s', async (_, story, screens) => {
  const { model, real } = await setUp('DataHub v1.7.0');
  for (const [verb, name] of story.split(', ').map((step) => step.split(' ')))
    await COMMANDS.get(verb)(name).run(model, real);
  expect(await readScreens(real)).toMatchObject(screens);
});
