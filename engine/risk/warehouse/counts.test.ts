import { expect, test } from 'vitest';
import { parsePastedCounts } from './counts';

const COUNTS = [
  { size: 1, groups: 1200 },
  { size: 5, groups: 3 },
];

test.each([
  ['CSV', 'group_size,group_count\r\n1,1200\r\n5,3\r\n'],
  ['CSV with quotes', '"GROUP_SIZE","GROUP_COUNT"\n"1","1,200"\n"5","3"'],
  ['semicolons', 'sep=;\ngroup_size;group_count\n1;1.200\n5;3'],
  ['a grid, with no header', '1\t1,200\n5\t3'],
  ['a grid with row numbers', 'Row\tgroup_size\tgroup_count\n1\t1\t1200\n2\t5\t3'],
  ['unnamed row numbers', '\tgroup_size\tgroup_count\n1\t1\t1200\n2\t5\t3'],
  ['its columns in another order', 'group_count,group_size\n1200,1\n3,5'],
  [
    'a title above the header, and decimal points',
    'Run 2026\n```\nGroup Size\tGroup Count\n1.0\t1200.0\n5.0\t3.0\n```',
  ],
  ['a group that names nobody as one person', '0,7\n1,1193\n5,3'],
  ['spaces', '  1   1200\n\n  5   3  '],
  [
    'psql',
    ' group_size | group_count\n------------+-------------\n          1 |        1200\n          5 |           3\n(2 rows)\n',
  ],
  [
    'DuckDB',
    '┌────┬────┐\n│ group_size │ group_count │\n│ int64 │ int64 │\n├────┼────┤\n│ 1 │ 1200 │\n│ 5 │ 3 │\n└────┴────┘',
  ],
])('it reads %s', (_, text) => {
  expect(parsePastedCounts(text, {})).toEqual(COUNTS);
});

test.each([
  ['', 'no counts'],
  ['group_size,group_count\n1,2\nada@example.com,1', 'Line 3 is not 2 whole numbers'],
  ['1,2\n1,3', 'Line 2 repeats a group size'],
  ['1,-2', 'Line 1'],
  ['5.000,2', 'Line 1'],
  ['1,2.5', 'Line 1'],
  ['1,2,3', 'Line 1'],
  ['group_size,variety,group_count\n1,1,3', 'sensitive column'],
  ['0,4', 'nobody to count'],
  ['group_size | group_count\n5 | 3\n· | ·\n9 | 1\n60 rows (40 shown)', 'only some of the rows'],
])('it refuses %j, and repeats none of it', (text, cause) => {
  expect(() => parsePastedCounts(text, {})).toThrow(cause);
  expect(() => parsePastedCounts(text, {})).not.toThrow('example.com');
});

test('counts of people are read with their header or without, and a plain histogram is taken too', () => {
  const counts = [{ size: 1, groups: 3, rows: 7, people: 2 }];
  expect(parsePastedCounts('0,1,2,1\n1,2,5,1', { person: 'id' })).toEqual(counts);
  expect(parsePastedCounts('PEOPLE,GROUP_SIZE,GROUP_COUNT,ROW_COUNT\n2,1,3,7', { person: 'id' })).toEqual(
    counts,
  );
  expect(parsePastedCounts('group_size,group_count\n1,3', { person: 'id' })).toEqual([
    { size: 1, groups: 3 },
  ]);
  expect(() => parsePastedCounts('group_size,group_count,row_count,people\n1,3,7,2', {})).toThrow(
    'person column',
  );
});
