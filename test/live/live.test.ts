import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import * as kinds from '@/engine/writeback/kinds';
import { OPERATIONS } from '@/server/sources/datahub/operations';
import { shop } from '../shop';
import { startStandIn } from '../stand-in';
import { namesFor } from './assets';
import { compareWithStandIn } from './compare';
import { factsFor } from './write-steps';

async function quickstart(version) {
  const standIn = await startStandIn(shop(), { front: 'quickstart-gms', version });
  onTestFinished(standIn.stop);
  standIn.feed.isGranted = true;
  return standIn;
}

const command = (args, env) =>
  promisify(execFile)(process.execPath, ['--import', 'tsx', 'test/live/main.ts', ...args], {
    env: { ...process.env, DATAHUB_GMS_TOKEN: '', ...env },
  });

test('every kind of write has a step', () => {
  expect(new Set(factsFor(namesFor('a'), 'b', 1).map(({ kind }) => kind))).toEqual(
    new Set(Object.values(kinds).map(({ schema }) => schema.shape.kind.value)),
  );
});

test('on the stand-in, every write holds, every read finds its asset, and nothing is left', async () => {
  const standIn = await quickstart('v1.5.0');
  const before = structuredClone(standIn.entities);
  const { results, left } = await compareWithStandIn({ url: standIn.url }, { patience: 0 });
  expect(results.filter(({ isSame, actual }) => !isSame || actual?.isMet === false)).toEqual([]);
  expect([left, standIn.entities]).toEqual([[], before]);

  const others = results.filter(({ actual }) => actual?.isMet === undefined);
  const text = JSON.stringify(Object.fromEntries(others.map(({ name, actual }) => [name, actual])));
  expect(JSON.parse(text.replace(/lineament_live_\w{8}/g, 'ID'))).toMatchInlineSnapshot();

  const sent = new Set(standIn.writes.map(({ body }) => body?.query));
  const unsent = Object.entries(OPERATIONS).filter(
    ([, text]) => text.startsWith('mutation') && !sent.has(text),
  );
  expect(unsent.map(([name]) => name)).toEqual([]);
});

test('the command prints what differs, and what it could not delete', async () => {
  const standIn = await quickstart('v1.7.0');
  standIn.sabotage = ({ name }) => (name === 'upsertLink' || name.includes('glossaryTerm%3A') ? 403 : null);
  const { code, stdout } = await command(['--url', standIn.url, '--wait', '0']).catch((failure) => failure);
  expect(code).toBe(1);
  expect(stdout.match(/^DIFFERS.*/gm)).toEqual(['DIFFERS  Add a link to the finding']);
  expect(stdout).toMatch(/server: .*Edit Links.*Could not delete urn:li:glossaryTerm:lineament_live_/s);
});

test('the command takes its address from nowhere but its argument', async () => {
  const standIn = await quickstart();
  const refusal = await command([], { DATAHUB_GMS_URL: standIn.url }).catch((failure) => failure);
  expect(refusal).toMatchObject({ code: 2, stderr: expect.stringContaining('There is no default address') });
  expect(standIn.requests).toEqual([]);
});
