import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { afterAll, describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { createLoader, csvOf, quietly, times } from '@/test/tables';
import { writeRows } from '../files/write';
import { measure } from '../measure';
import { mitigate } from '../mitigate';
import { prepareRelease } from './release';
import { releasedRows } from './rows';

const loader = await createLoader();
afterAll(() => loader.close());

/** Mitigates a file as the command does by default. Its bytes are null where a column waits for a yes. */
async function release(content, selection, { keep = [], pins = [], confirmed = [], k = 5 } = {}) {
  const table = await loader.load(content);
  const request = { ...DEFAULT_POLICY.measure, k, selection, hierarchies: new Map(), pins: new Map(pins) };
  const mitigation = await mitigate(table, request, quietly);
  const prepared = await prepareRelease(
    table,
    { ...request, levels: mitigation.tradeOffs[0].levels, keep },
    quietly,
  );
  const concerns = Object.fromEntries(prepared.concerns.map(({ column, reason }) => [column, reason]));
  const said = JSON.stringify([
    concerns,
    mitigation,
    table.notes,
    await measure(table, selection, request, quietly),
  ]);
  try {
    const pieces = [];
    for await (const piece of writeRows(releasedRows(table, prepared, confirmed, quietly), table.format))
      pieces.push(piece);
    return { concerns, said, bytes: Buffer.concat(pieces) };
  } catch (error) {
    if (error.code !== 'refused') throw error;
    return { concerns, said, bytes: null };
  }
}

/** The same numbers on every run, with no pattern that ties one column to the next. */
function randomColumn(seed, rows, below) {
  return fc.sample(fc.noBias(fc.nat(below - 1)), { seed, numRuns: rows });
}

test('no planted identifier reaches a default output, or a kept column without a yes', async () => {
  const headers =
    `Employee Who Notes Mitarbeiter Bemerkung Salarié Remarque Empleado Observaciones Pracownik Uwagi
    Сотрудник Заметки 氏名 備考 الاسم ملاحظات Status Code Ref x1`.split(/\s+/);
  const digits = (length) => fc.stringMatching(new RegExp(`^[1-9][0-9]{${length - 1}}$`));
  const joined = (...parts) =>
    fc.tuple(...parts.map((part) => (part.generate ? part : fc.constant(part)))).map((all) => all.join(''));
  const identifier = fc.oneof(
    joined(fc.stringMatching(/^[a-z]{4,8}$/), '@example.', fc.constantFrom('com', 'de', 'co.jp')),
    joined('+', digits(2), ' ', digits(3), ' ', digits(7)),
    joined('(', digits(3), ') ', digits(3), '-', digits(4)),
    joined('0', digits(4), ' ', digits(6)),
    joined(digits(3), '-', digits(2), '-', digits(4)),
    joined('DE', digits(20)),
    joined('X', digits(7)),
    digits(11),
  );
  const around = fc.constantFrom(
    ['', ''],
    ['call ', ' after six'],
    ['Rückruf: ', ', dringend'],
    ['連絡先', 'まで'],
    ['see "', '"\nthanks'],
  );
  const plant = fc.record({ value: identifier, around, row: fc.noBias(fc.nat(1_299)), column: fc.nat(5) });
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(headers, { minLength: 3, maxLength: 3 }),
      fc.array(plant, { minLength: 1, maxLength: 5 }),
      fc.constantFrom(',', ';', '\t'),
      async (names, plants, delimiter) => {
        const rows = times(1_300, (at) => [
          20 + (at % 47),
          'abc'[at % 3],
          ['flu', 'gout'][(at >> 3) % 2],
          'ok',
          '',
          `Zq${at.toString(36)} Surname`,
        ]);
        for (const {
          value,
          around: [before, after],
          row,
          column,
        } of plants)
          rows[row][column] = before + value + after;
        const content = stringify([['a', 'b', 'c', ...names], ...rows], { delimiter });
        const selection = { quasiIdentifiers: [0, 1], sensitive: 2 };
        for (const keep of [[], [3, 4]]) {
          const { bytes, said } = await release(content, selection, { keep });
          const output = `${bytes}${said}`;
          expect(
            [...plants.map(({ value }) => value), 'Surname'].filter((value) => output.includes(value)),
          ).toEqual([]);
          const isPlanted = plants.some(({ column }) => column === 2 || keep.includes(column));
          expect(bytes === null).toBe(isPlanted);
        }
      },
    ),
    { numRuns: 25 },
  );
});

describe('a kept column', () => {
  const ROWS = 900;
  const [days, places, ratings, teams] = [18_000, 12, 5, 30].map((below, seed) =>
    randomColumn(seed, ROWS, below),
  );
  const people = times(ROWS, (at) => {
    const born = new Date(Date.UTC(1950, 0, 1 + days[at])).toISOString().slice(0, 10);
    return {
      born,
      zip: `${10 + (places[at] % 3)}${100 + places[at]}`,
      birthday: born.slice(5),
      season: Math.floor(Number(born.slice(5, 7)) / 4),
      age: Math.floor((27_500 - days[at]) / 365.25),
      town: `town ${Math.floor(places[at] / 2)}`,
      region: `region ${places[at] % 3}`,
      rating: ratings[at],
      team: `team ${teams[at]}`,
      product: `SKU-10023${ratings[at]}`,
      locker: `n${at % 300}x`,
      sometimes: at % 4 ? 'withheld' : `Zq ${at.toString(36)}`,
      remark: at === 77 ? `born ${born}` : 'ok',
      depot: at % 5 ? '' : `depot ${Math.floor(places[at] / 2)}`,
      bonus: at % 5 ? '' : ratings[at],
      rarely: at % 100 ? '' : `seen with ${at.toString(36)}`,
    };
  });
  const content = stringify(people, { header: true });

  test('needs a yes if it gives back what was hidden or is nearly unique, and otherwise does not', async () => {
    const keep = times(14, (at) => at + 2);
    const { concerns, bytes } = await release(
      content,
      { quasiIdentifiers: [0, 1] },
      {
        keep,
        pins: [
          [0, 3],
          [1, 2],
        ],
      },
    );
    expect(concerns).toEqual({
      birthday: 'gives back what was hidden in born',
      season: 'gives back what was hidden in born',
      age: 'gives back what was hidden in born',
      town: 'gives back what was hidden in zip',
      depot: 'gives back what was hidden in zip',
      locker: 'holds values that very few people share',
      sometimes: 'holds a value of their own for many people',
      remark: 'gives back what was hidden in born',
      rarely: 'holds a different value for most people',
    });
    expect(bytes).toBeNull();
  });

  test('gives nothing back about a column that is unchanged', async () => {
    expect((await release(content, { quasiIdentifiers: [1] }, { keep: [5] })).concerns).toEqual({});
  });
});

test('the last row of a long file is examined', async () => {
  const content = csvOf([
    ['site', 'note'],
    ...times(25_000, ['a', 'ok']),
    ['a', 'IBAN DE89370400440532013000'],
  ]);
  expect((await release(content, { quasiIdentifiers: [0] }, { keep: [1] })).concerns).toEqual({
    note: 'holds a bank account number, as on line 25002',
  });
});

test('an address that a whole group shares needs a yes, though it is measured', async () => {
  const content = csvOf([['boss', 'n'], ...times(6, ['lead@example.com', 1])]);
  expect((await release(content, { quasiIdentifiers: [0] })).concerns).toEqual({
    boss: 'holds an email address',
  });
});

test('a name needs a yes though it is measured', async () => {
  const content = csvOf([['Full name', 'n'], ...times(6, ['Zq Surname', 1])]);
  expect((await release(content, { quasiIdentifiers: [0] })).concerns).toEqual({
    'Full name': "holds a person's name",
  });
});

test.each([
  'Employee',
  'Mitarbeiter',
  'Pracownik',
  'Email',
  'Nr pacjenta',
  'USUBJID',
  'Personalnummer',
  'Pat.-Nr.',
])('people who come up every month under %s are counted as people', async (header) => {
  const person = (at) => [
    `Zq Name${'abcdefghij'[at % 10]}${'xyz'[at % 3]}`,
    `19${50 + at}-01-02`,
    'fm'[at % 2],
  ];
  const table = await loader.load(
    csvOf([[header, 'dob', 'sex', 'month'], ...times(360, (at) => [...person(at % 30), (at / 30) | 0])]),
  );
  expect(await table.repeatedPerson()).toBe(0);
});

test("a person's key is renumbered group by group, and the original needs a yes", async () => {
  const content = csvOf([
    ['badge', 'site'],
    ...[1, 2, 3, 4, '01', ''].map((badge) => [badge, badge % 2 ? 'north' : 'south']),
  ]);
  const selection = { quasiIdentifiers: [1], person: 0 };
  const { bytes } = await release(content, selection, { k: 2 });
  expect(String(bytes)).toBe(
    'badge,site\nperson-1,north\nperson-3,south\nperson-2,north\nperson-4,south\nperson-1,north\n,south\n',
  );
  expect((await loader.load(bytes)).profiles[0]).toMatchObject({ isPersonKey: true, identifier: null });
  expect((await release(content, selection, { k: 2, keep: [0] })).concerns).toEqual({
    badge: "holds a person's key",
  });
});

test.each([
  ['windows-1250', ';', ['Łóżko', '-1.234,50', '127,82', 'Żółć', 'mężczyzna']],
  ['windows-1252', ',', ['Café', '"-1,234.50"', '-$5.00', '-5 EUR', '+3', '-', '"a;=b"']],
  ['utf-16le', '\t', ['山田', '-0.5%']],
])('values come back as they went in, in %s', async (encoding, delimiter, values) => {
  const text = csvOf(
    [['group', 'value'], ...times(values.length * 5, (at) => ['a', values[at % values.length]])],
    delimiter,
  );
  const content = Buffer.from(iconv.encode(text, encoding, { addBOM: encoding === 'utf-16le' }));
  expect((await release(content, { quasiIdentifiers: [0] }, { keep: [1] })).bytes).toEqual(content);
});

test.each([
  [['HIV', 'hiv', 'H.I.V.', 'ＨＩＶ'], 1],
  [['Type 2', 'type-2', 'TYPE2', 'týpe 2'], 1],
  [['cancer', '', 'N/A', 'NULL', '-', 'Unknown'], 1],
  [['1000', '1,000.00', '$1000'], 1],
  [['2024-03-14', '14 March 2024'], 1],
  [['Y', 'yes', 'TRUE', 'no'], 2],
  [['Übergewicht', 'Uebergewicht', 'k.A.', 'Prefer not to say'], 1],
  [['Białaczka', 'bialaczka'], 1],
  [['1000', '1.000,00', '1000.0'], 1],
  [['Yes', '1'], 1],
  [['A+', 'A-', 'a+'], 2],
  [['1.5', '15'], 2],
  [['', 'n/a'], 0],
])('the secrets %j are %i', async (values, distinctL) => {
  const table = await loader.load(stringify([['group', 'secret'], ...values.map((value) => ['a', value])]));
  const selection = { quasiIdentifiers: [0], sensitive: 1 };
  expect(await measure(table, selection, DEFAULT_POLICY.measure, quietly)).toMatchObject({ distinctL });
});

test.each([
  [['P7', 'p7', 'P8', ''], 2],
  [['007', '7', '7.0'], 1],
  [['', 'NULL'], 1],
  [['0031x00000AbCdz', '0031x00000AbCdZ'], 2],
])('the keys %j are at least %i people', async (keys, minK) => {
  const table = await loader.load(csvOf([['group', 'key'], ...keys.map((key) => ['a', key])]));
  expect(
    await measure(table, { quasiIdentifiers: [0], person: 1 }, DEFAULT_POLICY.measure, quietly),
  ).toMatchObject({ minK });
});

test('a NUL inside a kept cell moves no value to the next column', async () => {
  const rows = times(10, () => ['10115', 'ye\0s', 'no']);
  const { bytes } = await release(
    csvOf([['zip', 'first', 'second'], ...rows]),
    { quasiIdentifiers: [0] },
    { keep: [1, 2] },
  );
  expect(new Set(String(bytes).trim().split(/\r?\n/))).toEqual(new Set(['zip,first,second', '10115,yes,no']));
});
