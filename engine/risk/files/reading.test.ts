import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { afterAll, describe, expect, test } from 'vitest';
import { contentsOf, createLoader, csvOf, times } from '@/test/tables';
import { cleanCell } from '../csv/clean-cell';
import { RecordSplitter } from '../csv/records';

const ROWS = [
  ['zip', 'town', 'age', 'fee'],
  ['01234', 'Besançon', '30', '€5'],
  ['1234', 'Leeds', '41', ''],
  ['01234', '5\'10" Hill', '', 'n/a'],
];
const CLEAN = csvOf(ROWS);
const eachLine = (change) => CLEAN.replace(/.+/g, change);
const utf16 = (text) => Buffer.from(text, 'utf16le');
const windows1252 = (text) => Buffer.from(text.replaceAll('€', '\x80'), 'latin1');
/** Longer than the part of a file that is looked at first. */
const LONG = csvOf([['zip', 'town'], ...times(70_000, (at) => [at, 'Somewhere else'])]);

const SAME = {
  'as it is': CLEAN,
  semicolons: csvOf(ROWS, ';'),
  tabs: csvOf(ROWS, '\t'),
  pipes: csvOf(ROWS, '|'),
  'a sep= line': `sep=^\r\n${csvOf(ROWS, '^')}`,
  'a byte order mark': `\ufeff${CLEAN}`,
  'a byte order mark before a quote': `\ufeff${stringify(ROWS, { quoted: true })}`,
  'UTF-16': utf16(`\ufeff${csvOf(ROWS, '\t')}`),
  'big-endian UTF-16': utf16(`\ufeff${CLEAN}`).swap16(),
  'UTF-16 without a mark': utf16(CLEAN),
  'Windows-1252': windows1252(CLEAN),
  gzip: gzipSync(CLEAN),
  'gzip around Windows-1252': gzipSync(windows1252(CLEAN)),
  'zeros at its end': `${CLEAN}${'\0'.repeat(500)}`,
  'twelve title rows': `${'Members\n'.repeat(12)}${csvOf(ROWS, ';')}`,
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  CR: CLEAN.replaceAll('\n', '\r'),
  'mixed line ends': CLEAN.replace('\n', '\r\n'),
  'no last line end': CLEAN.trimEnd(),
  'title rows': `Members, by town\nMarch 2024\n\n${CLEAN}`,
  'title rows padded with separators': `Members,,,\nExported by,someone,,\n,,,\n${CLEAN}`,
  'a title with commas above semicolons': `Members, by town, 2024\n${csvOf(ROWS, ';')}`,
  'a title over two lines': `"Members\nby town",,,\n${CLEAN}`,
  'blank rows': `\n${eachLine('$&\n  \n,,,\n')}`,
  'trailing separators': eachLine('$&,'),
  'a trailing separator in the header only': CLEAN.replace('\n', ',\n'),
  'trailing separators in the rows only': eachLine('$&,,').replace(',,\n', '\n'),
  'spaces around values': csvOf(ROWS.map((row) => row.map((cell) => ` ${cell}\u00a0\t`))),
  'spaces around quotes': stringify(ROWS, { quoted: true, delimiter: ' ,  ' }),
  'one space before quotes': stringify(ROWS, { quoted: true, delimiter: ', ' }),
  'accents stored apart': CLEAN.normalize('NFD'),
};

const REFUSED = {
  'an empty file': ['', 'data.csv is empty.'],
  'only a header': ['zip,age\n', 'has column names, but no rows'],
  'no header': ['SECRET,30\nLeeds,41\n', 'line 1 holds values, not column names'],
  'no header, and a gap in the first row': ['SECRET,n/a,3\nLeeds,41,4\n', 'line 1 holds values'],
  'a short row': [`${CLEAN}SECRET,x\n`, 'line 5 has 2 values, but the header on line 1 has 4 columns'],
  'a long row after a quoted line break': ['a,b\n"x\r\ny",1\nSECRET,2,3\nz,4\n', 'line 4 has 3 values'],
  'rows longer than the header': ['a,b\nSECRET,1,2\nz,3,4\ny,5,6\n', 'line 2 has 3 values'],
  'a short row far down': [`${LONG}SECRET\n1,x\n`, 'line 70002 has 1 value'],
  'a long row far down': [`${LONG}1,x,SECRET\n1,x\n`, 'line 70002 has 3 values'],
  'a quote left open': [`${CLEAN}1,x,2,"SECRET\n3,y,4,5\n`, 'line 5 opens a quote that is never closed'],
  'a quote left open far down': [`${LONG}1,"SECRET\n2,y\n`, 'line 70002 opens a quote'],
  'a stray quote that would swallow rows': [
    `${LONG}1,"SECRET\n2,y\n3,"z\n`,
    'line 70002 has a quote that does not end',
  ],
  'a zip archive': [Buffer.from('PK\x03\x04\x14\0\x06\0SECRET'), 'Save it as .xlsx or CSV'],
  'an old Excel workbook': [Buffer.from('d0cf11e0a1b11ae10000', 'hex'), 'Save it as .xlsx or CSV'],
  'gzip that is cut short': [gzipSync(LONG).subarray(0, 9_000), 'damaged or cut short'],
  'a byte far down that is not in the encoding of the rest': [
    Buffer.concat([Buffer.from(LONG.replace('town', 'città')), windows1252('1,SECRETé\n')]),
    /line \d+ or one below it is not UTF-8/,
  ],
  JSON: ['[{"name": "SECRET", "age": 3}]', 'is JSON'],
  'a picture': [readFileSync('docs/measure.png'), 'is not a text file'],
};

describe.each(['native', 'wasm'])('with %s DuckDB', async (engine) => {
  const loader = await createLoader(engine);
  afterAll(() => loader.close());
  const read = async (content, reading) => contentsOf(await loader.load(content, reading));

  test.each(Object.entries(SAME))('a file with %s gives the same table', async (_, content) => {
    expect(await read(content)).toEqual(ROWS);
  });

  test.each(Object.entries(REFUSED))(
    '%s is refused by its cause, and no value is quoted',
    async (_, [content, cause]) => {
      const error = await read(content).catch((thrown) => thrown);
      expect(error).toMatchObject({
        name: 'LineamentError',
        message: cause.source ? expect.stringMatching(cause) : expect.stringContaining(cause),
      });
      expect(error.message).not.toContain('SECRET');
    },
  );

  test.each([
    ['a,a,,"say ""x"""\n1,2,3,4\n', ['a (column 1)', 'a (column 2)', 'column 3', 'say "x"']],
    [',age\n0,30\n1,41\n', ['column 1', 'age']],
    ['town,,\nLeeds,30,x\nYork,41,y\n', ['town', 'column 2', 'column 3']],
    ['town,sex,\nLeeds,f,x\nYork,m,y\n', ['town', 'sex', 'column 3']],
    ['town,2019,2020\nLeeds,5,6\nYork,7,8\n', ['town', '2019', '2020']],
    ['id,1,2,2024-01\n7,5,6,1\n8,7,8,2\n', ['id', '1', '2', '2024-01']],
    ['id,note\n1,"a;b"\n2,"c;d;e"\n', ['id', 'note']],
    ['town;weight\nLeeds;61,5\nYork;70,25\n', ['town', 'weight']],
    ['Name, first\tage\nDoe, J\t30\nRoe, K\t41\n', ['Name, first', 'age']],
    [
      'Name, Vorname;Alter;Lohn, EUR\nDoe, J;30;1,5\nRoe, K;41;2,5\n',
      ['Name, Vorname', 'Alter', 'Lohn, EUR'],
    ],
    ['id,tags\n1,a|b|c\n2,d|e|f\n', ['id', 'tags']],
    ['town\nLeeds\n"York, North"\nHull;East\n', ['town']],
  ])('the header of %j is its first line', async (content, names) => {
    const [header, ...rows] = await read(content);
    expect(header).toEqual(names);
    expect(rows).toHaveLength(content.split('\n').length - 2);
  });

  test('separators inside quoted lines do not decide how a file is split', async () => {
    expect(await read('id|note\n0|"a;b\nc;d\ne;f"\n')).toEqual([
      ['id', 'note'],
      ['0', 'a;b\nc;d\ne;f'],
    ]);
  });

  test.each([
    ['windows-1250', 'Imię;Płeć\nŁukasz;mężczyzna\nMałgorzata;kobieta\n'],
    ['windows-1251', 'имя;город\nИван;Москва\n'],
    ['windows-1252', 'Año;Salary £\nMuñoz;£100\nZoë;£200\n'],
    ['cp932', '名前;住所\n山田;東京都\n'],
  ])('text in %s is recognised', async (encoding, text) => {
    const rows = text
      .trim()
      .split('\n')
      .map((line) => line.split(';'));
    expect(await read(Buffer.from(iconv.encode(text, encoding)))).toEqual(rows);
  });

  test('an encoding and a separator that are stated are used', async () => {
    const content = Buffer.from(iconv.encode('town:n\nSète, Hérault:1\n', 'macintosh'));
    expect(await read(content, { encoding: 'macintosh', delimiter: ':' })).toEqual([
      ['town', 'n'],
      ['Sète, Hérault', '1'],
    ]);
  });

  test('whatever is skipped or doubtful is said', async () => {
    const table = await loader.load(windows1252(`Report\ntown,kg\n,weight\nCafé,1\nb,2\n,\nc,3\nTotal,6\n`));
    expect(table.rows).toBe(5);
    expect(table.notes).toEqual([
      'The column names are on line 2. 1 title row above them was skipped.',
      expect.stringContaining('Line 3 looks like units'),
      expect.stringContaining('Windows-1252'),
      '1 blank row was skipped.',
      expect.stringContaining('Line 8 looks like totals'),
    ]);
  });

  test('a file that mixes encodings says so', async () => {
    const { notes } = await loader.load(
      Buffer.concat([Buffer.from('town,n\nCafé,1\n'), windows1252('Café,2\n')]),
    );
    expect(notes).toContainEqual(expect.stringMatching(/^Line 2 .* mixes encodings/));
  });

  test('no row is lost to a late word among numbers, or a late accent in another encoding', async () => {
    const table = await loader.load(windows1252(`${LONG}N/A,Café €\n`));
    expect(table.rows).toBe(70_001);
    const towns = await table.column(1);
    expect(await towns.values()).toEqual(['Café €', 'Somewhere else']);
    expect([...towns.counts]).toEqual([1, 70_000]);
  });

  test('any table that a library writes is read back, cleaned as JavaScript cleans it', async () => {
    const cell = fc.string({
      unit: fc.constantFrom(...'ab1,;|"\' \t\n\r\\#\u00a0\u0301\u200b\0é😀'),
      maxLength: 5,
    });
    const options = fc.record({
      delimiter: fc.constantFrom(',', ';', '\t', '|'),
      record_delimiter: fc.constantFrom('\n', '\r\n'),
      quoted: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 6 }),
        options,
        async (cells, how) => {
          const rows = [['id', 'left', 'right'], ...cells.map((row, at) => [`${at}`, ...row])];
          const text = stringify(rows, { ...how, quoted_match: /[\r\n,;|\t]/ });
          // So short a text with NULs in it passes for UTF-16.
          expect(await read(text, { encoding: 'utf-8' })).toEqual(rows.map((row) => row.map(cleanCell)));
        },
      ),
      { numRuns: 150 },
    );
  });
});

test('records do not depend on where the text is cut', () => {
  const text = 'a,"b\r\n""c""",d\r\n\r\n "e" ,"f" g,h"\ri,j';
  for (let cut = 0; cut <= text.length; cut++) {
    const splitter = new RecordSplitter('data.csv', ',');
    expect([...splitter.split(text.slice(0, cut), false), ...splitter.split(text.slice(cut), true)]).toEqual([
      { line: 1, cells: ['a', 'b\n"c"', 'd'] },
      { line: 3, cells: [''] },
      { line: 4, cells: ['e', '"f" g', 'h"'] },
      { line: 5, cells: ['i', 'j'] },
    ]);
  }
});
