import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { storeOf, table } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { lineageOf, view } from '@/test/sql';
import { assembleCatalog } from './assemble-catalog';
import { ParserPool } from './parser-pool';

function createHome() {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  return scratch;
}

async function assemble(home, views, options = {}) {
  let parses = 0;
  const records = [
    table('db.s.t', 'a, b'),
    ...Object.entries(views).map(([name, sql]) => view(`db.s.${name}`, null, sql)),
  ];
  const catalog = await assembleCatalog(storeOf(records), { home, onProgress: () => parses++, ...options });
  return { catalog, parses };
}

test('only changed SQL is parsed again, and a damaged cache is only a miss', async () => {
  const { folder } = createHome();
  const views = { v: 'select a from t', w: 'select b from t', broken: 'select from where' };
  expect((await assemble(folder, views)).parses).toBe(3);
  const again = await assemble(folder, views);
  expect([again.parses, lineageOf(again.catalog), again.catalog.unparsed.length]).toEqual([0, 'a = t.a', 1]);
  expect((await assemble(folder, { ...views, w: 'select a, b from t' })).parses).toBe(1);

  for (const name of readdirSync(folder, { recursive: true }).filter((path) => path.endsWith('.segment')))
    writeFileSync(join(folder, name), '{"sta');
  const afresh = await assemble(folder, views);
  expect([afresh.parses, lineageOf(afresh.catalog)]).toEqual([3, 'a = t.a']);
});

test('a data folder that cannot be written does not stop a scan', async () => {
  const { catalog } = await assemble(createHome().write('file', ''), { v: 'select a from t' });
  expect(lineageOf(catalog)).toBe('a = t.a');
});

test('monstrous SQL is a blind spot, and what follows it is still read', async () => {
  const monsters = {
    a: `select ${'('.repeat(20_000)}a${')'.repeat(20_000)} from t`,
    b: `select ${Array(30_000).fill('a').join(' + ')} as x from t`,
    c: `with c0 as (select a from t), ${Array.from({ length: 8000 }, (_, at) => `c${at + 1} as (select a from c${at})`)} select a from c8000`,
  };
  const { catalog } = await assemble(createHome().folder, { ...monsters, v: 'select a from t' });
  expect(catalog.unparsed.map(({ asset }) => asset.name)).toEqual(['a', 'b', 'c']);
  expect(catalog.unparsed[0].reason).toMatch(
    /^Its SQL does not parse: it is nested more deeply than the parser allows/,
  );
  expect(lineageOf(catalog)).toBe('a = t.a');
});

test('a parse that takes too long is a blind spot, and is not remembered', async () => {
  const { folder } = createHome();
  const views = { v: `select ${Array.from({ length: 3000 }, (_, at) => `a + ${at} as x${at}`)} from t` };
  expect(
    (await assemble(folder, views, { parser: new ParserPool({ timeoutMs: 1 }) })).catalog.unparsed[0].reason,
  ).toContain('the parser took over');
  expect((await assemble(folder, views)).catalog.unparsed).toEqual([]);
});
