// One suite for every warehouse: the same people must give what DuckDB gives on their file.
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { describeStep } from '@/engine/risk/ladders/steps';
import { measure } from '@/engine/risk/measure';
import { mitigate } from '@/engine/risk/mitigate';
import { bundleOf } from '@/engine/risk/warehouse/bundle/bundle';
import { combinationsQuery } from '@/engine/risk/warehouse/combinations';
import { compareFixes } from '@/engine/risk/warehouse/compare-fixes';
import { quote, typeName } from '@/engine/risk/warehouse/dialect';
import { histogramSql } from '@/engine/risk/warehouse/histogram-sql';
import { riskOf } from '@/engine/risk/warehouse/risk';
import { dialectOf } from '@/engine/sql/dialects';
import { SqlChecker } from '@/server/sources/sql/sql-checker';
import { parseAddress } from '@/server/warehouse/address';
import { GuardedWarehouse, tryLogin } from '@/server/warehouse/guarded-warehouse';
import { createScratch } from '../scratch';
import { createLoader, csvOf, quietly, times } from '../tables';
import { sizesBy, subjectFor } from '../warehouse';
import { PEOPLE, PEOPLE_COLUMNS } from './people';
import { PERSON_KEYS, SECRETS, textOf } from './spellings';

type Type = 'text' | 'looseText' | 'whole' | 'decimal' | 'date' | 'timestamp';

export interface Engine {
  address: string;
  /** The same, with a wrong password or token. */
  refusedAddress?: string;
  /** The parts of the name of a schema that exists and is empty. */
  schema: string[];
  /** Runs one statement as a user who may write, and gives its rows as lists. */
  run(sql: string): Promise<unknown[][]>;
  stop(): unknown;
  /** Where they are not the dialect's own. `looseText` should ignore case, accents and trailing spaces. */
  types?: Partial<Record<Type, string>>;
  /** In place of CREATE TABLE and INSERT. The names, the types and the rows are SQL. */
  load?(table: string, columns: { name: string; type: string }[], rows: string[]): Promise<unknown>;
  /** A table's, and two columns'. */
  oddNames?: [string, string, string];
  /** An expression over `diagnosis` that fails as it runs, with a message that quotes the value if any does. */
  failingSql?: string;
  /** A SELECT with a column `salary`, which takes minutes. Null where no query can be interrupted. */
  slowView?: string | null;
  /** Its session refuses to write. */
  isReadOnly?: boolean;
  /** How many queries of the view `slow` the server is running. */
  running?(): Promise<number>;
  /** How often the engine says that it read the table `people` during the task. */
  scansOf?(task: () => Promise<unknown>): Promise<number>;
}

const CATALOG_TYPES = { whole: 'number', decimal: 'number', date: 'date', timestamp: 'date' };
const CATALOG_COLUMNS = PEOPLE_COLUMNS.map(
  ({ name, type }) => `${name}:${CATALOG_TYPES[type] ?? 'string'}`,
).join(', ');
const NAMES = PEOPLE_COLUMNS.map(({ name }) => name);
const COLUMNS = ['zip_code', 'birth_date', 'gender'];
/** More than the spellings of any one case. */
const STRIDE = 12;
const PATIENCE = { timeout: 60_000, interval: 200 };

const band = (width) => (number) =>
  number === null ? null : Math.floor(Number((number / width).toFixed(6)));
const start = (length) => (text) => text?.trim().slice(0, length) || null;
const unlessRare = (name, minRows) => (text) => {
  const value = text?.trim() || null;
  return PEOPLE.filter((row) => (row[name]?.trim() || null) === value).length < minRows ? 'Other' : value;
};
const STEPS = [
  ['zip_code', { kind: 'prefix', length: 3 }, start(3)],
  ['gender', { kind: 'prefix', length: 2 }, start(2)],
  ['gender', { kind: 'rare', share: 0.05, minRows: 30 }, unlessRare('gender', 30)],
  ['zip_code', { kind: 'rare', share: 0.1, minRows: 50 }, unlessRare('zip_code', 50)],
  ['birth_date', { kind: 'date', unit: 'month' }, start(7)],
  ['birth_date', { kind: 'date', unit: 'year' }, start(4)],
  ['birth_date', { kind: 'date', unit: 'decade' }, start(3)],
  ['seen_at', { kind: 'keep' }, start(19)],
  ['seen_at', { kind: 'date', unit: 'day' }, start(10)],
  ['seen_at', { kind: 'date', unit: 'month' }, start(7)],
  ['seen_at', { kind: 'date', unit: 'decade' }, start(3)],
  ['salary', { kind: 'band', width: 10_000 }, band(10_000)],
  ['salary', { kind: 'band', width: 100_000 }, band(100_000)],
  ['salary', { kind: 'band', width: 0.00001 }, band(0.00001)],
  ['salary', { kind: 'band', width: 1e12 }, (salary) => (salary === null ? null : salary < 0)],
  ['latitude', { kind: 'band', width: 0.00001 }, band(0.00001)],
  ['latitude', { kind: 'band', width: 0.04 }, band(0.04)],
  ['latitude', { kind: 'band', width: 0.1 }, band(0.1)],
];

const sizesIn = (counts) => Object.fromEntries(counts.map(({ size, groups }) => [size, groups]));
const cellsOf = (row) => NAMES.map((name) => row[name]);

async function inFile(task, { person, sensitive }) {
  const loader = await createLoader();
  const selection = {
    quasiIdentifiers: COLUMNS.map((name) => NAMES.indexOf(name)),
    person: person ? NAMES.indexOf(person) : undefined,
    sensitive: NAMES.indexOf(sensitive),
  };
  return task(await loader.load(csvOf([NAMES, ...PEOPLE.map(cellsOf)])), selection).finally(loader.close);
}

function literalOf(value, type, platform) {
  if (value === null || typeof value === 'number') return String(value);
  return type === 'date' || type === 'timestamp'
    ? `${type.toUpperCase()} '${value}'`
    : textOf(value, platform);
}

export function testWarehouse(platform: string, startEngine: (folder: string) => Promise<Engine>): void {
  describe(platform, () => {
    const { grammar } = dialectOf(platform);
    const checker = new SqlChecker();
    const scratch = createScratch();
    let engine: Engine;

    const q = (name) => quote(name, grammar);
    const relation = (name) => [...engine.schema, name].map(q).join('.');
    const subject = (question, name = 'people', columns = CATALOG_COLUMNS) => ({
      ...subjectFor(`${platform}:${engine.schema.join('.')}.people`, columns, question),
      relation: [...engine.schema, name],
    });
    const view = (name, sql) => engine.run(`CREATE VIEW ${relation(name)} AS ${sql}`);
    const rowsLeft = async () =>
      Number((await engine.run(`SELECT COUNT(*) FROM ${relation('people')}`))[0][0]);
    function connected(task, limits = {}) {
      const options = {
        ...DEFAULT_POLICY.warehouse,
        timeoutSeconds: 120,
        home: scratch.folder,
        checker,
        ...limits,
      };
      const warehouse = new GuardedWarehouse(parseAddress(engine.address), options);
      return task(warehouse).finally(() => warehouse.close());
    }
    const count = (asked, limits) =>
      connected((warehouse) => warehouse.count(asked, histogramSql(asked)), limits);
    const failureOf = (attempt) =>
      attempt.then(
        () => 'It did not fail.',
        ({ message }) => message,
      );

    async function create(name, columns, rows) {
      const own = Object.fromEntries(
        ['text', 'whole', 'decimal', 'date'].map((type) => [type, typeName(type, grammar)]),
      );
      const types = {
        ...own,
        looseText: engine.types?.text ?? own.text,
        timestamp: 'TIMESTAMP',
        ...engine.types,
      };
      const typed = columns.map((column) => ({ name: q(column.name), type: types[column.type] }));
      const values = rows.map(
        (row) => `(${row.map((cell, at) => literalOf(cell, columns[at].type, platform))})`,
      );
      if (engine.load) return void (await engine.load(relation(name), typed, values));
      await engine.run(`CREATE TABLE ${relation(name)} (${typed.map((one) => `${one.name} ${one.type}`)})`);
      await engine.run(`INSERT INTO ${relation(name)} VALUES ${values}`);
    }

    beforeAll(async () => {
      engine = await startEngine(scratch.folder);
      await create('people', PEOPLE_COLUMNS, PEOPLE.map(cellsOf));
    }, 900_000);

    afterAll(async () => {
      await engine?.stop();
      await checker.close();
      scratch.remove();
    });

    test.each([
      ['people', 'patient_id'],
      ['rows', null],
    ])("counting %s, it gives the file's histogram and verdict", async (_, person) => {
      const question = { columns: COLUMNS, person, sensitive: 'diagnosis' };
      const counts = await count(subject(question));
      const file = await inFile((...chosen) => measure(...chosen, DEFAULT_POLICY.measure, quietly), question);
      expect(file.belowL).toBeGreaterThan(0);
      expect(file).toMatchObject(riskOf({ ...question, counts }, DEFAULT_POLICY.measure));
    });

    test('it takes each step of each ladder', async () => {
      const columns = [...new Set(STEPS.map(([name]) => name))];
      const asked = subject({ columns });
      const alone = STEPS.map(([name, step]) =>
        columns.map((other) => (other === name ? step : { kind: 'drop' })),
      );
      const histograms = await connected((warehouse) =>
        warehouse.countCombinations(asked, combinationsQuery(asked, alone)),
      );
      expect(histograms.map(sizesIn)).toEqual(
        STEPS.map(([name, , coarsen]) => sizesBy(PEOPLE, (row) => [coarsen(row[name])])),
      );
    });

    test("it finds the file's best fix in few scans, and that fix's SQL gives a table that meets k", async () => {
      const question = { columns: COLUMNS, person: 'patient_id', sensitive: 'diagnosis' };
      const asked = subject(question);
      let comparison = null;
      const compare = () =>
        connected(async (warehouse) => {
          comparison = await compareFixes(
            asked,
            (query) => warehouse.countCombinations(asked, query),
            DEFAULT_POLICY,
          );
        });
      const scans = await (engine.scansOf ? engine.scansOf(compare) : compare());
      if (engine.scansOf) expect(scans).toBe(comparison.queries);
      expect([comparison.isOptimal, comparison.queries]).toEqual([true, 3]);

      const request = { ...DEFAULT_POLICY.measure, hierarchies: new Map(), pins: new Map() };
      const {
        tradeOffs: [best],
        columns,
      } = await inFile((table, selection) => mitigate(table, { ...request, selection }, quietly), question);
      const [fix] = comparison.fixes;
      expect([fix.steps.map(describeStep), fix.minK, fix.suppressed, fix.entropyLoss]).toEqual([
        best.levels.map((level, at) => columns[at].steps[level]),
        best.minK,
        best.suppressedRows,
        expect.closeTo(best.entropyLoss, 6),
      ]);

      const before = riskOf({ ...question, counts: [{ size: 1, groups: 1 }] }, DEFAULT_POLICY.measure);
      const { target } = comparison;
      const { plainSql } = bundleOf({ subject: asked, before, fix, target, policy: DEFAULT_POLICY });
      const [model, check] = plainSql.map((sql) => sql.replace(/^(--.*\n)+/, ''));
      await engine.run(`CREATE TABLE ${relation('fixed')} AS ${model}`);
      expect(await engine.run(check.replace(relation('people'), relation('fixed')))).toEqual([]);
      const fixed = subject(question, 'fixed', 'patient_id:number, zip_code, birth_date, gender, diagnosis');
      const counts = await count(fixed);
      expect(riskOf({ ...question, counts }, DEFAULT_POLICY.measure)).toMatchObject({
        verdict: 'clear',
        minK: fix.minK,
      });
      expect(counts.reduce((sum, { rows }) => sum + rows, 0)).toBe(PEOPLE.length - fix.suppressed);
    });

    test.each([
      ['secrets', SECRETS, { sensitive: 'diagnosis' }, 'variety'],
      ['people', PERSON_KEYS, { person: 'diagnosis' }, 'size'],
    ])('spellings make as many %s as they do in a file', async (name, cases, role, field) => {
      // Each case is a group. Fillers raise its count, so that the histogram says which case that is.
      const rows = cases.flatMap(([, ...spellings], at) =>
        [...spellings, ...times(at * STRIDE, (filler) => `filler${filler}`)].map((value) => [at, value]),
      );
      const table = `spelled_${name}`;
      const columns = [
        { name: 'salary', type: 'whole' },
        { name: 'diagnosis', type: 'text' },
      ];
      await create(table, columns, rows);
      const counts = await count(subject({ columns: ['salary'], ...role }, table));
      const found = counts.map((row) => row[field]).sort((one, other) => one - other);
      expect(cases.map(([, ...spellings], at) => [found[at] - at * STRIDE, ...spellings])).toEqual(cases);
    });

    test('a floating-point number on the edge of a band is in that band', async () => {
      const latitudes = ['0.29E0', '0.295E0', '0.3E0', '0.305E0', '-0.07E0', '-0.065E0'];
      await view(
        'edges',
        latitudes.map((value) => `SELECT ${value} AS ${q('latitude')}`).join(' UNION ALL '),
      );
      const asked = subject({ columns: ['latitude'] }, 'edges');
      const bands = [0.01, 0.1].map((width) => [{ kind: 'band', width }]);
      const histograms = await connected((warehouse) =>
        warehouse.countCombinations(asked, combinationsQuery(asked, bands)),
      );
      expect(histograms.map(sizesIn)).toEqual([{ 2: 3 }, { 2: 3 }]);
    });

    test('names stay names', async () => {
      const mark = q('x')[0];
      const [table, ...names] = engine.oddNames ?? [`Odd ${mark}one`, `a${mark}; DROP--`, "{{ b }} '?"];
      await view(
        table,
        `SELECT ${q('salary')} AS ${q(names[0])}, ${q('gender')} AS ${q(names[1])} FROM ${relation('people')}`,
      );
      const odd = {
        ...subject({ columns: ['gender'] }, table),
        columns: names.map((name, at) => ({ name, isText: at === 1 })),
      };
      expect(sizesIn(await count(odd))).toEqual(
        sizesBy(PEOPLE, (row) => [row.salary, row.gender?.trim() || null]),
      );
    });

    test("a failure names its cause, and never the engine's own words, which may quote a cell", async () => {
      const failing = engine.failingSql ?? `CAST(${q('diagnosis')} AS ${typeName('whole', grammar)})`;
      await view(
        'failing',
        `SELECT ${failing} AS ${q('salary')} FROM ${relation('people')} WHERE LENGTH(${q('diagnosis')}) > 5`,
      );
      expect(await failureOf(count(subject({ columns: ['salary'] }, 'failing')))).toMatch(
        /^The warehouse could not run the query( \((?!.*illness)[\w ]+\))?\.$/i,
      );
      const find = (name) => connected((warehouse) => warehouse.find(subject({ columns: ['gender'] }, name)));
      await find('people');
      expect(await failureOf(find('nothing'))).toContain('no such table');
      // An emulator may have one code for both.
      expect(await failureOf(count(subject({ columns: ['shoe'] }, 'people', 'shoe')))).toMatch(
        /lacks one of these columns|no such table/,
      );
    });

    test('a wrong password is a refused login', async ({ skip }) => {
      skip(!engine.refusedAddress, 'It takes any login.');
      expect(await failureOf(tryLogin(parseAddress(engine.refusedAddress), scratch.folder))).toContain(
        'refused the login',
      );
    });

    test('a write stops at the guard, and past the guard at a read-only session', async () => {
      const write = `DELETE FROM ${relation('people')} WHERE 1 = 1`;
      const guarded = connected((warehouse) => warehouse.count(subject({ columns: ['gender'] }), write));
      expect(await failureOf(guarded)).toContain('The guard refused');
      if (engine.isReadOnly) {
        const limits = { signal: new AbortController().signal, timeoutMs: 60_000, maxBytes: 1e9 };
        const connection = await parseAddress(engine.address).connect({ ...limits, home: scratch.folder });
        const unguarded = connection.run(write, limits).finally(() => connection.close());
        expect(await failureOf(unguarded)).toContain('could not run');
      }
      expect(await rowsLeft()).toBe(PEOPLE.length);
    });

    test('a query that is too slow, or is cancelled, ends on the server', async ({ skip }) => {
      skip(engine.slowView === null, 'It cannot be interrupted.');
      const copies = [...'abcd'];
      const from = copies.map((copy) => `${relation('people')} ${copy}`).join(' CROSS JOIN ');
      const sum = copies.map((copy) => `${copy}.${q('salary')}`).join(' + ');
      await view('slow', engine.slowView ?? `SELECT (${sum}) % 7 AS ${q('salary')} FROM ${from}`);
      const slow = subject({ columns: ['salary'] }, 'slow');
      const untilRunning = (isRunning) =>
        vi.waitFor(async () => expect((await engine.running()) > 0).toBe(isRunning), PATIENCE);

      expect(await failureOf(count(slow, { timeoutSeconds: 1 }))).toContain('no answer within 1 second');
      if (!engine.running) return;
      await untilRunning(false);
      // The server's own time-out is an hour away, so only a cancellation can end this one.
      const cancel = new AbortController();
      const cancelled = failureOf(count(slow, { timeoutSeconds: 3_600, signal: cancel.signal }));
      await untilRunning(true).finally(() => cancel.abort());
      expect(await cancelled).toContain('was cancelled');
      await untilRunning(false);
    });
  });
}
