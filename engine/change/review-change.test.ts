import { describe, expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import {
  aspects,
  chart,
  chartUrn,
  dashboard,
  dashboardUrn,
  job,
  short,
  table,
  typed,
  urn,
} from '@/test/records';
import { catalogWithSql, view } from '@/test/sql';
import { prefillInventory } from './inventory';
import { reviewChange } from './review-change';

const NOW = Date.UTC(2027, 0, 15);
const COVERED = { platforms: [{ name: 'snowflake', connected: true }] };
const TABLEAU = { name: 'tableau', connected: false, hostsConsumers: true, expectedAssets: 4 };
const DARK = { platforms: [...COVERED.platforms, TABLEAU] };
const DROP = { kind: 'drop' };
const RENAME = { kind: 'rename', to: 'fresh' };
const REDEFINE = { kind: 'redefine', meaning: 'a fraction' };
const retype = (to) => ({ kind: 'retype', to });

const T = table('db.s.t', null, typed({ a: 'number(10,2)', b: 'varchar(20)' }));
const U = table('db.s.u', 'a, b');
const sql = (name, text) => view(`db.s.${name}`, null, text);
const name = (place) => short(place).replace('db.s.', '').replace('/', '.');

function review(records, change, { column = 'a', asset = 't', policy = COVERED } = {}) {
  return reviewChange(
    catalogWithSql([T, ...records]),
    parsePolicy(policy, 'policy'),
    { asset, column, change },
    NOW,
  );
}

/** Each affected place as `v.x hard`, with a `!` where it is direct. */
const effects = ({ affected }) =>
  affected.map((place) => `${name(place)} ${place.effect.split('-')[0]}${place.direct ? '!' : ''}`);

describe('effects', () => {
  test.each([
    ['a reader of other columns is not affected', [sql('v', 'select b from t')], DROP, []],
    [
      'a drop breaks its reader, and exact columns beyond',
      [sql('v', 'select a + 1 as x, b from t'), sql('w', 'select x from v'), sql('z', 'select b from v')],
      DROP,
      ['v.x hard!', 'w.x hard'],
    ],
    ['a rename breaks as a drop does', [sql('v', 'select a from t')], RENAME, ['v.a hard!']],
    ['a star does not break', [sql('v', 'select * from t'), sql('w', 'select * from v')], DROP, []],
    [
      'behind stars, only the reader that names it breaks',
      [
        sql('v', 'select * from t'),
        sql('w', 'select * from v'),
        sql('x', 'select a from w'),
        sql('y', 'select b from w'),
      ],
      DROP,
      ['x.a hard!'],
    ],
    [
      'a star beside a filter on the column breaks',
      [sql('v', 'select * from t where a > 0')],
      DROP,
      ['v.a hard!', 'v hard!'],
    ],
    [
      'a star that leaves it out by name breaks',
      [sql('v', 'select * exclude (a) from t')],
      DROP,
      ['v hard!'],
    ],
    [
      'a column used only in a JOIN breaks the whole reader',
      [U, sql('v', 'select u.b from t join u on t.a = u.a'), sql('w', 'select b from v')],
      DROP,
      ['v hard!', 'w hard'],
    ],
    [
      'so does one in a WHERE, silently if its meaning changes',
      [sql('v', 'select b from t where a > 15')],
      REDEFINE,
      ['v silent!'],
    ],
    ['so does one in a GROUP BY', [sql('v', 'select count(*) as n from t group by a')], DROP, ['v hard!']],
    [
      'a name in a CTE that nothing uses fails on a drop',
      [sql('v', 'with c as (select a, b from t) select b from c')],
      DROP,
      ['v hard!'],
    ],
    [
      'and does no harm when the meaning changes',
      [sql('v', 'with c as (select a, b from t) select b from c')],
      REDEFINE,
      [],
    ],
    [
      'a UNION of stars fails on a drop',
      [U, sql('v', 'select * from u union all select * from t')],
      DROP,
      ['v.a hard!'],
    ],
    [
      'and survives a rename in its second branch',
      [U, sql('v', 'select * from u union all select * from t'), sql('w', 'select a from v')],
      RENAME,
      [],
    ],
    [
      'but takes its names from the first',
      [U, sql('v', 'select * from t union all select * from u'), sql('w', 'select a from v')],
      RENAME,
      ['w.a hard!'],
    ],
    [
      'a UNION BY NAME runs on, with nulls',
      [U, sql('v', 'select * from t union all by name select * from u')],
      DROP,
      ['v.a silent!'],
    ],
    ['a DISTINCT of a star merges more rows', [sql('v', 'select distinct * from t')], DROP, ['v silent!']],
    [
      'a narrowing is silent',
      [sql('v', 'select a * 2 as x from t')],
      retype('number(10,0)'),
      ['v.x silent!'],
    ],
    ['a change of family is silent', [sql('v', 'select a from t')], retype('varchar'), ['v.a silent!']],
    ['a change of meaning passes through a star', [sql('v', 'select * from t')], REDEFINE, ['v.a silent!']],
    [
      'types that cannot be compared leave it unconfirmed',
      [sql('v', 'select a from t')],
      retype('money_t'),
      ['v.a unconfirmed!'],
    ],
    [
      'only the chart that reads it, and that chart’s dashboard',
      [
        chart('uses', ['db.s.t/a']),
        chart('other', ['db.s.t/b']),
        dashboard('one', ['uses']),
        dashboard('two', ['other']),
      ],
      DROP,
      ['uses hard!', 'one hard'],
    ],
    [
      'stated column lineage is followed with no SQL',
      [table('db.s.v', 'x, y', { from: { x: 'db.s.t/a', y: 'db.s.t/b' } })],
      DROP,
      ['v.x hard!'],
    ],
    [
      'table-level lineage is unconfirmed, with all behind it',
      [table('db.s.v', 'x', { reads: ['db.s.t'] }), sql('w', 'select x from v')],
      DROP,
      ['v unconfirmed!', 'w unconfirmed'],
    ],
    [
      'so is an edge to a column that the reader lacks',
      [table('db.s.v', 'y', { from: { x: 'db.s.t/a', y: 'db.s.t/b' } })],
      DROP,
      ['v unconfirmed!'],
    ],
    [
      'so is a reader whose only edge comes from a missing column',
      [table('db.s.v', 'x', { from: { x: 'db.s.t/aa' } })],
      DROP,
      ['v unconfirmed!'],
    ],
    [
      'SQL that names it breaks though the reader’s schema is stale',
      [view('db.s.v', 'b', 'select a, b from t')],
      DROP,
      ['v hard!'],
    ],
    [
      'a removed reader is nobody’s worry',
      [table('db.s.v', 'x', { from: { x: 'db.s.t/a' }, removed: true })],
      DROP,
      [],
    ],
    [
      'a cycle ends',
      [
        table('db.s.v', 'x', { from: { x: 'db.s.t/a + db.s.w/x' } }),
        table('db.s.w', 'x', { from: { x: 'db.s.v/x' } }),
      ],
      DROP,
      ['v.x hard!', 'w.x hard'],
    ],
  ])('%s', (_, records, change, expected) => {
    expect(effects(review(records, change))).toEqual(expected);
  });

  test('a struct takes its fields with it', () => {
    const records = [table('db.s.p', 'address, address.city'), chart('map', ['db.s.p/address.city'])];
    expect(effects(review(records, DROP, { asset: 'p', column: 'address' }))).toEqual(['map hard!']);
  });

  test('a dashboard that lists the table of its charts is judged by them', () => {
    const board = aspects(dashboardUrn('board'), {
      dashboardInfo: { title: 'board', charts: [chartUrn('other')], datasets: [urn('db.s.t')] },
    });
    expect(review([chart('other', ['db.s.t/b']), board], DROP).verdict).toBe('safe');
  });

  test('a job that runs traced SQL is no blind spot', () => {
    const records = [
      sql('v', 'select b from t'),
      job('nightly', 'run', { inputs: ['db.s.t'], outputs: ['db.s.v'] }),
    ];
    expect(review(records, DROP)).toMatchObject({ verdict: 'safe', affected: [] });
  });

  test('each place has its path, its expression, and its owners with those of its job', () => {
    const { affected, whomToTell } = review(
      [
        view('db.s.v', null, 'select a / 100 as x from t', { owners: ['ana'] }),
        table('db.s.w', 'y', { owners: ['bo'] }),
        job('nightly', 'copy', {
          inputs: ['db.s.v'],
          outputs: ['db.s.w'],
          from: { y: 'db.s.v/x' },
          owners: ['ana'],
        }),
        chart('tile', ['db.s.w/y']),
      ],
      REDEFINE,
    );
    expect(
      affected.map(({ path, expression, owners }) => [path.map(name).join(' '), expression, owners]),
    ).toEqual([
      ['t.a v.x', 't.a / 100', ['ana']],
      ['t.a v.x w.y', null, ['bo', 'ana']],
      ['t.a v.x w.y tile', null, []],
    ]);
    expect(whomToTell.map(({ owner, assets }) => [owner, assets.map(name)])).toEqual([
      ['ana', ['v', 'w']],
      ['bo', ['w']],
      [null, ['tile']],
    ]);
  });

  test('a dbt model behind another that fails is not direct, since dbt skips it', () => {
    const model = (id, text) =>
      view(`db.s.${id}`, null, text, { datasetProperties: { customProperties: { dbt_unique_id: id } } });
    const records = [model('v', 'select a, b from t'), model('w', 'select t.a as x from t join v using (b)')];
    expect(effects(review(records, DROP))).toEqual(['v.a hard!', 'w.x hard']);
  });
});

describe('safe by construction', () => {
  const readers = [sql('v', 'select * from t'), table('db.s.blind', 'x', { reads: ['db.s.t'] })];
  const add = (records) => review(records, { kind: 'add' }, { column: 'c', policy: {} });

  test.each([[{}], [DARK]])('a wider type passes on any graph', (policy) => {
    expect(review(readers, retype('number(20,4)'), { policy })).toMatchObject({
      verdict: 'safe',
      isSafeAnywhere: true,
      affected: [],
      coverage: { blindSpots: [] },
    });
  });

  test.each([
    ['under a plain star', readers, []],
    ['beside named columns in a UNION', [U, sql('v', 'select a from t union select a from u')], []],
    [
      'in every branch of a UNION ALL at once',
      [sql('v', 'select * from t where a > 0 union all select * from t where a < 0')],
      [],
    ],
    ['into a UNION', [U, sql('v', 'select * from t union all select * from u')], ['v hard!']],
    [
      'into a UNION behind another star',
      [U, sql('v', 'select * from t'), sql('w', 'select * from u union all select * from v')],
      ['w hard!'],
    ],
    [
      'into a DISTINCT',
      [sql('v', 'with c as (select distinct * from t) select b from c'), chart('tile', ['db.s.v/b'])],
      ['v silent!', 'tile silent'],
    ],
    [
      'into a UNION that removes duplicates',
      [sql('v', 'select * from t union select * from t')],
      ['v silent!'],
    ],
  ])('a new column %s', (_, records, expected) => {
    const result = add(records);
    expect([result.verdict, effects(result)]).toEqual([expected.length > 0 ? 'breaking' : 'safe', expected]);
  });
});

describe('coverage', () => {
  const reader = [sql('v', 'select a from t')];
  const blindSpots = (result) =>
    result.coverage.blindSpots.map(({ kind, platform, asset }) => [kind, platform ?? (asset && name(asset))]);
  const withTableau = (more, policy) => ({
    policy: { platforms: [...COVERED.platforms, { ...TABLEAU, ...more }], ...policy },
  });

  test('the score is the product of its terms', () => {
    const { coverage } = review(
      [
        ...reader,
        table('db.s.w', 'a', { from: { a: 'db.s.v/a' } }),
        table('db.s.blind', 'x', { reads: ['db.s.t'] }),
      ],
      DROP,
      { policy: DARK },
    );
    expect(coverage.terms.map(({ name: term, counted, of }) => [term, counted, of])).toEqual([
      ['assets', 4, 8],
      ['consumers', 1, 3],
      ['edges', 1, 2],
    ]);
    expect(coverage.score).toBeCloseTo((4 / 8) * (1 / 3) * (1 / 2));
  });

  test('with no inventory, finding nothing cannot tell, and gives the one step', () => {
    const { verdict, coverage } = review([], DROP, { policy: {} });
    expect([verdict, coverage.score]).toEqual(['cannot-tell', 0]);
    expect(coverage.blindSpots).toMatchObject([
      { kind: 'no-inventory', remedy: expect.stringContaining('--inventory') },
    ]);
  });

  test.each([
    ['hosts consumers', {}, 'cannot-tell'],
    ['does not say what it hosts', { hostsConsumers: undefined }, 'cannot-tell'],
    ['holds only sources', { hostsConsumers: false }, 'safe'],
    ['reads another schema', { reads: ['db.marts', 'finance.*'] }, 'safe'],
    ['reads this schema', { reads: ['S'] }, 'cannot-tell'],
    ['reads this schema by a wildcard', { reads: ['db.s.*'] }, 'cannot-tell'],
    ['is said to be connected, and is not in the catalog', { connected: true }, 'cannot-tell'],
  ])('a platform that %s', (_, more, verdict) => {
    expect(review([], DROP, withTableau(more)).verdict).toBe(verdict);
  });

  test('a scope covers the tables that a star carries the column into', () => {
    const mart = [view('db.marts.m', null, 'select * from db.s.t')];
    expect(blindSpots(review(mart, DROP, withTableau({ reads: ['marts'] })))).toEqual([
      ['dark-platform', 'tableau'],
    ]);
  });

  test('an accepted blind spot lets the change pass, until it expires', () => {
    const accepting = (until) =>
      review(
        [],
        DROP,
        withTableau({}, { acceptedBlindSpots: [{ platform: 'Tableau', reason: 'Being retired', until }] }),
      );
    expect(accepting('2027-01-15')).toMatchObject({
      verdict: 'safe',
      coverage: { blindSpots: [], accepted: [{ platform: 'tableau', acceptedBecause: 'Being retired' }] },
    });
    expect(accepting('2027-01-14').verdict).toBe('cannot-tell');
    expect(() => accepting(undefined)).toThrow('acceptedBlindSpots.0.until');
  });

  test('breakage on a dark graph is a floor, and names the platform', () => {
    expect(review(reader, DROP, { policy: DARK })).toMatchObject({
      verdict: 'breaking',
      summary: 'Dropping t.a breaks at least 1 column of v. Nothing can be seen inside Tableau.',
    });
    expect(review(reader, DROP).summary).toBe('Dropping t.a breaks 1 column of v.');
  });

  test('an unconfirmed consumer alone cannot tell, and is no blind spot', () => {
    const result = review([table('db.s.v', 'x', { reads: ['db.s.t'] })], DROP);
    expect([result.verdict, blindSpots(result)]).toEqual(['cannot-tell', []]);
  });

  test.each([
    ['a job with no lineage', [job('nightly', 'step', { inputs: ['db.s.t'], outputs: ['db.s.out'] })]],
    [
      'a Python model',
      [
        table('db.s.step', 'x', {
          reads: ['db.s.t'],
          viewProperties: { viewLogic: 'def model(): pass', viewLanguage: 'python' },
        }),
      ],
    ],
    ['SQL that does not parse', [view('db.s.step', 'x', 'select from where (', { reads: ['db.s.t'] })]],
  ])('%s is an opaque step, which can be accepted', (_, records) => {
    expect(blindSpots(review(records, DROP))).toEqual([['opaque-step', expect.stringContaining('step')]]);
    const policy = {
      ...COVERED,
      acceptedBlindSpots: [{ asset: 'step', reason: 'It reads b', until: '2027-06-30' }],
    };
    expect(review(records, DROP, { policy }).verdict).toBe('safe');
    expect(review([...records, U], DROP, { asset: 'u' }).verdict).toBe('safe');
  });

  test('the prefill keeps what is listed, and marks a platform that lineage only names', () => {
    const catalog = catalogWithSql([
      T,
      chart('tile', ['db.s.t/a']),
      table('db.s.v', 'x', { reads: ['kafka:events'] }),
    ]);
    expect(prefillInventory(catalog, [TABLEAU])).toEqual([
      TABLEAU,
      { name: 'kafka', connected: false, hostsConsumers: false, expectedAssets: 1 },
      { name: 'looker', connected: true, hostsConsumers: true, expectedAssets: 1 },
      { name: 'snowflake', connected: true, hostsConsumers: true, expectedAssets: 2 },
    ]);
  });
});

test.each([
  [{ asset: 'nope' }, DROP, 'No asset is called "nope"'],
  [{ asset: 't' }, DROP, /matches 2 assets.*db\.other\.t.*db\.s\.t/s],
  [{ asset: 's.t', column: 'c' }, DROP, 'Snowflake t has no column "c". It has a and b.'],
  [{ asset: 'tile' }, DROP, 'is a chart, which has no columns'],
  [{ asset: 's.t' }, { kind: 'rename', to: 'B' }, 'has a column b already'],
  [{ asset: 's.t' }, { kind: 'add' }, 'has a column a already'],
  [{ asset: 'other.t', column: 'Id' }, DROP, '"Id" matches id and ID'],
])('%j is an error, never safe', (options, change, message) => {
  expect(() => review([table('db.other.t', 'id, ID'), chart('tile', ['db.s.t/a'])], change, options)).toThrow(
    message,
  );
});
