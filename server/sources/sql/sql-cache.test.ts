import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { findScripts } from '@/engine/catalog/sql-scripts';
import { syntaxOf } from '@/engine/sql/syntax';
import { createEditor, describeCatalog, graphEdit, QUERIES, SCRIPTS } from '@/test/graph-edits';
import { storeOf, table } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { lineageOf, parseHere, view } from '@/test/sql';
import { assembleCatalog } from './assemble-catalog';
import { parseScripts } from './parse-scripts';
import { ParserPool } from './parser-pool';
import { SqlCache } from './sql-cache';

/** With no slots, nothing is stored or read back. */
function catalogWithoutCache(store) {
  const parsed = ({ text, dialect }) => syntaxOf(parseHere(text, dialect.grammar));
  return buildCatalog(
    store,
    findScripts(store).map((script) => ({ ...script, parsed: parsed(script) })),
  );
}

function createHome() {
  const scratch = createScratch();
  onTestFinished(scratch.remove);
  return scratch.folder;
}

test('after any sequence of edits, the cache gives exactly what no cache gives', async () => {
  const home = createHome();
  const kept = new SqlCache(home);
  // One thread parses every text, and traces each against a table that the edits will change.
  const everyText = [...QUERIES, ...SCRIPTS].map((text, at) => view(`db.s.v${at}`, null, text));
  await assembleCatalog(storeOf([table('db.s.t', 'id, a'), ...everyText]), { home });

  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(graphEdit, fc.boolean()), { minLength: 8, maxLength: 20 }),
      async (steps) => {
        const storeAfter = createEditor();
        for (const [edit, isKept] of steps) {
          const store = storeAfter(edit);
          const cached = await assembleCatalog(store, { home, cache: isKept ? kept : undefined });
          expect(describeCatalog(cached)).toEqual(describeCatalog(catalogWithoutCache(store)));
        }
      },
    ),
    { numRuns: 40 * Number(process.env.FUZZ_RUNS ?? 1) },
  );
});

test('a tree is loaded only for a statement whose text or tables have changed', async () => {
  const home = createHome();
  const parser = new ParserPool();
  onTestFinished(() => parser.release());
  const loadedBy = (columns, text) => {
    const store = storeOf([
      table('db.s.t', columns),
      table('db.s.u', 'a'),
      view('db.s.v', null, 'select a from t'),
      view('db.s.w', null, text),
    ]);
    return new SqlCache(home).use(async (entries) => {
      const loaded = [];
      const scripts = await parseScripts(findScripts(store), { cache: entries, parser });
      const watched = scripts.map(({ parsed, ...script }) => ({
        ...script,
        parsed: { ...parsed, statements: () => loaded.push(script.text) && parsed.statements() },
      }));
      describeCatalog(buildCatalog(store, watched));
      return loaded.sort();
    });
  };
  expect(await loadedBy('a', 'select a from u')).toEqual(['select a from t', 'select a from u']);
  expect(await loadedBy('a', 'select a from u')).toEqual([]);
  expect(await loadedBy('a, b', 'select a from u')).toEqual(['select a from t']);
  expect(await loadedBy('a, b', 'select * from u')).toEqual(['select * from u']);
});

test('a cache that is kept needs no files for what its last two runs used, and forgets the rest', async () => {
  const home = createHome();
  const cache = new SqlCache(home);
  const parsesOf = async (...columns) => {
    rmSync(join(home, 'sql-cache'), { recursive: true, force: true });
    let parses = 0;
    const views = columns.map((name) => view('db.s.v', null, `select ${name} from t`));
    const store = storeOf([table('db.s.t', 'a'), ...views]);
    const catalog = await assembleCatalog(store, { home, cache, onProgress: () => parses++ });
    if (views.length > 0) expect(lineageOf(catalog)).toBe('a = t.a');
    return parses;
  };
  const counts = [];
  for (const columns of [['a'], [], ['a'], [], [], ['a']]) counts.push(await parsesOf(...columns));
  expect(counts).toEqual([1, 0, 0, 0, 0, 1]);
});
