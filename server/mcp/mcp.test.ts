import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { afterAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { DETECTORS } from '@/engine/detectors';
import { lineament } from '@/test/cli';
import { short, table, urn } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { shop } from '@/test/shop';
import { startStandIn, TOKEN } from '@/test/stand-in';

const scratch = createScratch();
const records = [...shop(), ...table('dw.lone.notes', 'note', { owners: ['ann'] })];
const standIn = await startStandIn(records);
// Tableau is not connected, and reads only the marts.
const policy = scratch.write('policy.json', {
  platforms: [
    { name: 'snowflake', connected: true },
    { name: 'tableau', connected: false, hostsConsumers: true, reads: ['marts'] },
  ],
});
const client = new Client({ name: 'test', version: '0' });
await client.connect(
  new StdioClientTransport({
    command: process.execPath,
    args: ['dist/cli.js', 'mcp', '--from', standIn.url, '--policy', policy],
    env: { LINEAMENT_HOME: join(scratch.folder, 'home'), DATAHUB_GMS_TOKEN: TOKEN },
    stderr: 'ignore',
  }),
);
const { tools } = await client.listTools();
afterAll(async () => {
  await client.close();
  await standIn.stop();
  scratch.remove();
});

async function call(name, input = {}) {
  const { structuredContent, content, isError } = await client.callTool({ name, arguments: input });
  if (isError) throw new Error(content[0].text);
  expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  return structuredContent;
}
const labelFinding = async () => (await call('list_findings', { detectors: ['pii-regression'] })).findings[0];

test('its tools only read', () => {
  expect(tools.map(({ name, annotations }) => annotations.readOnlyHint && name)).toEqual([
    ...['search_assets', 'list_findings', 'get_finding', 'trace_column', 'review_change', 'draft_proposal'],
    'classify',
    'check_rules',
    'locate_subject',
    'processing_record',
  ]);
});

test('check_rules tries a rule, and cannot tell without one', async () => {
  const rule = { name: 'No BI', data: ['user.contact.email'], never: [{ kind: 'chart' }] };
  const tried = await call('check_rules', { rule });
  expect(tried).toMatchObject({ answer: 'found', rules: [{ state: 'broken' }] });
  expect(tried.breaches[0].proof[0].map(short)[0]).toMatch(/email$/);
  expect(await call('check_rules')).toMatchObject({ answer: 'cannot-tell', rules: [] });
});

test("locate_subject gives a person's statements, and processing_record the tables in no activity", async () => {
  const { tables, notChecked } = await call('locate_subject', {
    asset: 'shop.public.customers',
    column: 'email',
  });
  expect(tables[0].delete).toContain('DELETE FROM "shop"."public"."customers"\nWHERE "email" = $1\n');
  expect(notChecked).toContainEqual({ reason: expect.stringContaining('Tableau is not in the catalog') });
  expect(await call('processing_record')).toMatchObject({
    answer: 'found',
    totals: { activities: 0, unrecorded: 3 },
  });
});

test('pages add up to the whole list, and a cursor serves no other question', async () => {
  const whole = await call('search_assets', { kind: 'column', limit: 100 });
  const pages = [await call('search_assets', { kind: 'column', limit: 4 })];
  while (pages.at(-1).nextCursor)
    pages.push(await call('search_assets', { limit: 4, kind: 'column', cursor: pages.at(-1).nextCursor }));
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.flatMap(({ matches }) => matches)).toEqual(whole.matches);
  expect(pages[0].totals.matches).toBe(whole.matches.length);
  await expect(call('search_assets', { kind: 'chart', cursor: pages[0].nextCursor })).rejects.toThrow(
    'Start again',
  );
});

test('a finding comes with its proof, and with the names of its assets', async () => {
  const { proof, assets } = await call('get_finding', { id: (await labelFinding()).id });
  expect(proof.map((path) => path.map(short))).toEqual([
    ['postgres:shop.public.customers/email', 'dw.raw.customers/email', 'dw.marts.mailing/contact'],
  ]);
  expect(assets.map(({ name }) => name)).toContain('mailing');
});

test('a column is traced with its expressions', async () => {
  const { edges } = await call('trace_column', {
    asset: 'marts.mailing',
    column: 'PROVIDER',
    direction: 'upstream',
  });
  expect(edges.map(({ from }) => short(from))).toEqual([
    'dw.raw.customers/email',
    'postgres:shop.public.customers/email',
  ]);
  expect(edges[0].expression).toContain('split_part');
});

const drop = { kind: 'drop' };
test.each([
  ['search_assets', { query: 'mailing' }, 'found'],
  ['search_assets', { query: 'unicorn', kind: 'dataset' }, 'nothing'],
  ['list_findings', { detectors: ['ownership-gap'], asset: 'notes' }, 'nothing'],
  ['list_findings', { detectors: ['schema-drift'] }, 'cannot-tell'],
  ['trace_column', { asset: 'notes', column: 'note', direction: 'downstream' }, 'nothing'],
  ['trace_column', { asset: 'marts.mailing', column: 'provider', direction: 'downstream' }, 'cannot-tell'],
  ['trace_column', { asset: 'margins', column: 'margin', direction: 'upstream' }, 'cannot-tell'],
  ['trace_column', { asset: 'Campaigns', direction: 'upstream' }, 'found'],
  ['review_change', { asset: 'notes', column: 'note', change: drop }, 'nothing'],
  ['review_change', { asset: 'marts.mailing', column: 'provider', change: drop }, 'cannot-tell'],
  ['review_change', { asset: 'raw.customers', column: 'email', change: drop }, 'found'],
])('%s with %j answers %s', async (name, input, answer) => {
  expect((await call(name, input)).answer).toBe(answer);
});

test('a review carries its coverage and its blind spots', async () => {
  expect(
    await call('review_change', { asset: 'raw.customers', column: 'email', change: drop }),
  ).toMatchObject({
    verdict: 'breaking',
    coverage: { score: expect.any(Number) },
    blindSpots: expect.arrayContaining([
      expect.objectContaining({ kind: 'dark-platform', platform: 'tableau' }),
    ]),
  });
});

test('a proposal is only drafted: DataHub gets no write', async () => {
  const { steps, status } = await call('draft_proposal', { id: (await labelFinding()).id });
  expect(steps.filter(({ isRecommended }) => isRecommended)).toEqual([
    {
      action: 'Add the tag PII and add the tag Email Address',
      asset: urn('dw.marts.mailing'),
      column: 'contact',
      role: 'fix',
      isRecommended: true,
    },
  ]);
  expect([status, standIn.writes]).toEqual(['draft', []]);
});

test.each([
  ['approve', {}, 'not found'],
  ['get_finding', { id: '' }, 'No finding has the id'],
  ['list_findings', { detector: 'join-risk' }, 'detector'],
  ['trace_column', { asset: 'customers', column: 'id', direction: 'upstream' }, 'matches 2 assets'],
  ['review_change', { asset: 'notes', column: 'fax', change: drop }, 'has no column "fax"'],
])('%s with %j is an error, and not an empty answer', async (name, input, message) => {
  await expect(call(name, input)).rejects.toThrow(message);
});

test('refresh reads the source again', async () => {
  standIn.ingest(table('dw.lone.unicorns', 'horn'));
  expect((await call('search_assets', { query: 'unicorns' })).totals.matches).toBe(0);
  expect((await call('search_assets', { query: 'unicorns', refresh: true })).answer).toBe('found');
});

test('a source that does not exist stops the server at once', async () => {
  expect(await lineament(['mcp', '--from', 'missing.json'])).toMatchObject({ code: 2, stdout: '' });
});

describe.each(readdirSync('skills'))('the skill %s', (folder) => {
  const [, front, body] = readFileSync(`skills/${folder}/SKILL.md`, 'utf8').split(/^---$/m);

  test('is named after its folder, and says when to use it', () => {
    expect(parse(front)).toEqual({ name: folder, description: expect.stringMatching(/^.{50,1024}$/) });
  });

  test('makes only calls that its tool takes', () => {
    const calls = [...body.matchAll(/`(\w+) (\{.*?\})`/g)].map(([, name, input]) => [
      name,
      JSON.parse(input),
    ]);
    expect(calls.length).toBeGreaterThan(3);
    for (const [name, input] of calls) {
      const { properties, required = [] } = tools.find((tool) => tool.name === name).inputSchema;
      expect(Object.keys(properties)).toEqual(expect.arrayContaining(Object.keys(input)));
      expect(Object.keys(input)).toEqual(expect.arrayContaining(required));
      expect(DETECTORS.map((detector) => detector.name)).toEqual(
        expect.arrayContaining(input.detectors ?? []),
      );
    }
  });
});
