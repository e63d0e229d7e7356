import { describe, expect, test } from 'vitest';
import { applyArtifacts } from '@/engine/catalog/dbt/apply-artifacts';
import { parsePolicy } from '@/engine/policy/policy';
import { artifactsOf } from '@/test/dbt';
import { chart, field, job, storeOf, table } from '@/test/records';
import { catalogOfStore, catalogWithSql, view } from '@/test/sql';
import { judgeRetention } from './judge-retention';
import { judgeRule } from './judge-rule';
import { ruleContextOf, statusOf } from './rule-status';

const RULE = {
  name: 'Health',
  data: ['special'],
  never: [{ name: '*.marketing.*' }],
  unless: ['aggregated'],
};
const COLUMNS = 'patient_id, email, diagnosis, gender, country, plan, acct_ref, seen_at:date';
const PATIENTS = table('db.raw.patients', COLUMNS);

function contextOf(catalog, policy = {}) {
  return ruleContextOf(catalog, parsePolicy({ rules: [RULE], ...policy }, 'It'), Date.UTC(2027, 0, 15));
}

function statusIn(catalog, policy) {
  const context = contextOf(catalog, policy);
  const [rule] = context.policy.rules;
  return statusOf(rule, judgeRule(rule, context));
}

const status = (records, policy) => statusIn(catalogWithSql(records), policy);
const list = (sql) => view('db.marketing.list', null, sql.replaceAll('{p}', 'db.raw.patients'));

/** A table with no SQL, whose columns are copies of those of the same name in `source`. */
function copy(name, columns, source = 'db.raw.patients', options = {}) {
  const from = Object.fromEntries(columns.split(', ').map((one) => [one, `${source}/${one}`]));
  return table(name, columns, { from, ...options });
}

function withKeys(name, columns, primaryKeys, foreignKeys = []) {
  const fields = columns.split(', ').map((fieldPath) => ({ fieldPath, nativeDataType: 'text' }));
  return table(name, null, { schemaMetadata: { fields, primaryKeys, foreignKeys } });
}

describe('a table with column lineage and no SQL', () => {
  test('leaves one doubt for all of them, which says what to do', () => {
    const { state, summary } = status([
      PATIENTS,
      copy('db.marketing.a', 'email'),
      copy('db.marketing.b', 'acct_ref'),
    ]);
    expect(state).toBe('cannot-tell');
    expect(summary).toMatch(/^No SQL is known for Snowflake a and Snowflake b.*snowflake, only: missing-sql/);
    expect(summary).not.toContain('more reason');
  });

  const step = copy('db.core.step', 'email, plan');
  const inputs = { inputs: ['db.raw.patients'], outputs: ['db.marketing.list'] };
  test.each([
    ['further up', 'cannot-tell', [step, list('select email from db.core.step')]],
    ['behind a job', 'cannot-tell', [copy('db.marketing.list', 'email'), job('f', 'load', inputs)]],
    ['that passes on two traits', 'cannot-tell', [copy('db.marketing.list', 'gender, country')]],
    ['that passes on nobody', 'holds', [copy('db.marketing.list', 'plan')]],
    ['whose people are dropped later', 'holds', [step, list('select plan from db.core.step')]],
    ['whose people are counted', 'holds', [step, list('select count(email) as n from db.core.step')]],
    ['that leads elsewhere', 'holds', [step, list('select email from {p}')]],
    [
      'that reads a table without the data',
      'holds',
      [
        view('db.core.step', null, 'select email from db.raw.patients'),
        copy('db.marketing.list', 'email', 'db.core.step'),
      ],
    ],
  ])('%s: %s', (_, state, records) => {
    expect(status([PATIENTS, ...records]).state).toBe(state);
  });

  test.each([
    ['email', 'cannot-tell'],
    ['plan', 'holds'],
  ])('under a chart of its %s: %s', (column, state) => {
    const rules = [{ ...RULE, never: [{ kind: 'chart' }] }];
    expect(status([PATIENTS, step, chart('Board', [`db.core.step/${column}`])], { rules }).state).toBe(state);
  });

  test('is no doubt about data that tells nothing of those whom it picks', () => {
    const rules = [{ ...RULE, data: ['user.contact.email'] }];
    expect(status([PATIENTS, copy('db.marketing.list', 'patient_id')], { rules }).state).toBe('holds');
  });

  test('can be accepted for a time, and the summary then says so', () => {
    const until = (date) =>
      status([PATIENTS, copy('db.marketing.list', 'email')], {
        acceptedBlindSpots: [{ platform: 'snowflake', only: 'missing-sql', reason: 'Copies', until: date }],
      });
    expect(until('2027-02-01')).toMatchObject({
      state: 'holds',
      summary: expect.stringContaining('The policy accepts that no SQL is known for Snowflake list'),
    });
    expect(until('2027-01-01').state).toBe('cannot-tell');
  });

  test('may keep a list of picked people for too long', () => {
    const kept = (retention) => ({ datasetProperties: { customProperties: { retention } } });
    const catalog = catalogWithSql([
      table('db.raw.patients', COLUMNS, kept('30 days')),
      copy('db.marketing.list', 'patient_id', 'db.raw.patients', kept('2 years')),
    ]);
    expect(judgeRetention(contextOf(catalog))).toMatchObject({ conflicts: [], unproven: [{ name: 'list' }] });
  });
});

describe('free text', () => {
  const VISITS = table('db.raw.visits', 'patient_id, diagnosis, notes');
  const notesOf = (source) => [
    VISITS,
    table('db.raw.orders', 'customer_id, notes'),
    list(`select notes from db.raw.${source}`),
  ];

  test('beside a special category cannot be told, until the policy says what it holds', () => {
    expect(status(notesOf('visits')).summary).toMatch(/^The free text of Snowflake visits/);
    const classes = [{ asset: 'visits', column: 'notes', category: 'user.content' }];
    expect(status(notesOf('visits'), { pii: { classes } }).state).toBe('holds');
  });

  test('elsewhere is no doubt', () => {
    expect(status(notesOf('orders')).state).toBe('holds');
  });
});

describe('groups by several traits', () => {
  const PEOPLE = table(
    'db.raw.patients',
    'patient_id, diagnosis, postcode, country, gender, birth_date:date',
  );
  const statusBy = (keys, rest = '') =>
    status([PEOPLE, list(`select diagnosis, count(*) as n from {p} group by diagnosis, ${keys} ${rest}`)]);

  test.each([
    ['cannot-tell', 'postcode, gender, year(birth_date)', ''],
    ['cannot-tell', 'postcode, year(birth_date)', 'having count(*) > 1'],
    ['holds', 'postcode, year(birth_date)', 'having count(*) >= 5'],
    ['holds', 'postcode, year(birth_date)', 'having 10 < count(distinct patient_id)'],
    ['holds', 'left(postcode, 2), gender, year(birth_date)', ''],
    ['holds', 'country, gender, year(birth_date)', ''],
    ['holds', 'postcode, gender', ''],
  ])('%s for %s %s', (state, keys, rest) => {
    expect(statusBy(keys, rest).state).toBe(state);
  });
});

describe('the excuse `aggregated`', () => {
  const by = (key, source = '{p}') => `select ${key} as k, max(diagnosis) as worst from ${source} group by 1`;
  const PER_PERSON = 'select patient_id, count(diagnosis) as n from {p} group by 1';

  test.each([
    ['holds', by('plan')],
    ['holds', by('country')],
    ['holds', by('cast(seen_at as date)')],
    ['holds', by('patient_id % 10')],
    ['holds', by("case when acct_ref like 'A%' then 'old' else 'new' end")],
    ['holds', by("split_part(email, '@', 2)")],
    ['holds', `select avg(n) as mean from (${PER_PERSON})`],
    ['holds', `with c as (${PER_PERSON}), m as (select avg(n) as mean from c) select * from m`],
    ['holds', `select n, count(*) as people from (${PER_PERSON}) group by 1`],
    ['holds', `select count(worst) as n from (${by('acct_ref')})`],
    ['holds', 'select distinct diagnosis from {p}'],
    ['holds', 'select diagnosis from {p} where diagnosis is not null group by 1'],
    ['holds', 'with d as (select distinct diagnosis, plan from {p}) select * from d'],
    ['cannot-tell', by('acct_ref')],
    ['cannot-tell', by('md5(acct_ref)')],
    ['cannot-tell', by('substr(acct_ref, 2)')],
    ['cannot-tell', 'select acct_ref as segment, max(diagnosis) as worst from {p} group by 1'],
    ['cannot-tell', 'select max(diagnosis) as worst from {p} group by acct_ref'],
    ['cannot-tell', "select acct_ref, count(*) as n from {p} where diagnosis = 'E11' group by 1"],
    ['cannot-tell', 'select diagnosis, listagg(acct_ref) as refs from {p} group by 1'],
    ['cannot-tell', 'select diagnosis, max(acct_ref) as example from {p} group by 1'],
    ['broken', by('n', '(select diagnosis, row_number() over (order by plan) as n from {p})')],
    ['broken', by("'x' || patient_id")],
    ['broken', `select n from (${PER_PERSON})`],
    ['broken', `select patient_id, avg(n) over () as mean, n from (${PER_PERSON})`],
    ['broken', 'select diagnosis from {p}'],
    ['broken', 'select diagnosis, count(*) as n from {p} where patient_id = 42 group by 1'],
    ['broken', "select max(diagnosis) as worst from {p} where plan = 'a' and 'a@example.com' = email"],
    ['broken', 'select distinct diagnosis from {p} where patient_id in (1, 2)'],
    ['holds', 'select distinct diagnosis from {p} where patient_id in (1, 2, 3, 4, 5)'],
    ['holds', 'select distinct diagnosis from {p} where patient_id not in (1, 2)'],
    ['holds', "select diagnosis, count(*) as n from {p} where plan = 'a' and patient_id <> 42 group by 1"],
    ['broken', 'select distinct diagnosis, acct_ref from {p}'],
    ['broken', 'select distinct diagnosis, gender, country from {p}'],
    ['broken', 'select distinct diagnosis, seen_at from {p}'],
  ])('%s for %s', (state, sql) => {
    expect(status([PATIENTS, list(sql)]).state).toBe(state);
  });

  test.each([
    ['broken', 'patient_id = 42'],
    ['holds', "plan = 'a'"],
  ])('%s over a view further up that keeps %s', (state, filter) => {
    const records = [
      view('db.core.some', null, `select patient_id, diagnosis from db.raw.patients where ${filter}`),
      view('db.core.step', null, 'select * from db.core.some'),
      list('select diagnosis, count(*) as n from db.core.step group by 1'),
    ];
    expect(status([PATIENTS, ...records]).state).toBe(state);
  });

  test('names the key in doubt, and takes the word of the policy on it', () => {
    const records = [PATIENTS, list(by('acct_ref'))];
    expect(status(records).summary).toMatch(/groups of Snowflake list may be one person.*patients\.acct_ref/);
    const as = (category) =>
      status(records, { pii: { classes: [{ asset: 'patients', column: 'acct_ref', category }] } }).state;
    expect([as('none'), as('user.unique_id')]).toEqual(['holds', 'broken']);
  });

  test('is no doubt where the rule excuses nothing', () => {
    const rules = [{ ...RULE, unless: [] }];
    expect(status([PATIENTS, list(by('acct_ref'))], { rules }).state).toBe('broken');
  });

  test.each([
    ['cannot-tell', 'select * from db.core.step'],
    ['holds', 'select worst, count(*) as n from db.core.step group by 1'],
  ])('below unclear groups, %s for %s', (state, sql) => {
    const step = view('db.core.step', null, by('acct_ref', 'db.raw.patients'));
    expect(status([PATIENTS, step, list(sql)]).state).toBe(state);
  });

  test('is not earned by a time that is not cut to a day', () => {
    const records = (key) => [
      table('db.raw.patients', null, {
        schemaMetadata: {
          fields: [
            ...['email', 'diagnosis'].map((fieldPath) => ({ fieldPath, nativeDataType: 'text' })),
            {
              fieldPath: 'seen_at',
              nativeDataType: 'TIMESTAMP',
              type: { type: { 'com.linkedin.schema.TimeType': {} } },
            },
          ],
        },
      }),
      list(by(key)),
    ];
    expect(status(records('seen_at')).state).toBe('cannot-tell');
    expect(status(records('cast(seen_at as date)')).state).toBe('holds');
  });

  const people = withKeys('db.raw.people', 'ref, email', ['ref']);
  const cases = (foreignKeys) => withKeys('db.raw.cases', 'acct_ref, diagnosis, gender', [], foreignKeys);
  const foreignKey = {
    sourceFields: [field('db.raw.cases/acct_ref')],
    foreignFields: [field('db.raw.people/ref')],
  };
  const ofCases = list(by('acct_ref', 'db.raw.cases'));
  test.each([
    [
      'a primary key',
      [withKeys('db.raw.patients', 'acct_ref, email, diagnosis', ['acct_ref']), list(by('acct_ref'))],
    ],
    [
      'the whole of a key of two columns',
      [
        withKeys('db.raw.patients', 'clinic, seq, email, diagnosis', ['clinic', 'seq']),
        list('select clinic, seq, max(diagnosis) as worst from {p} group by 1, 2'),
      ],
    ],
    ['a foreign key to people', [people, cases([foreignKey]), ofCases]],
    [
      'a column that another view joins to a key',
      [
        ...[people, cases(), ofCases],
        view('db.care.all', null, 'select email from db.raw.people join db.raw.cases on ref = acct_ref'),
      ],
    ],
    [
      'the grain of a table of people',
      [
        PATIENTS,
        view('db.core.people', null, 'select acct_ref, max(email) as email from db.raw.patients group by 1'),
        list(by('acct_ref')),
      ],
    ],
  ])('is lost by grouping by %s', (_, records) => {
    expect(status(records).state).toBe('broken');
  });

  test.each([
    ['unique', 'broken'],
    ['accepted_values', 'holds'],
    ['not_null', 'cannot-tell'],
  ])("with dbt's test %s on the key: %s", (name, state) => {
    const test_metadata = { name, kwargs: { column_name: 'acct_ref' } };
    const node = {
      resource_type: 'test',
      name,
      test_metadata,
      depends_on: { nodes: ['source.shop.raw.patients'] },
    };
    const store = storeOf([]);
    const artifacts = artifactsOf({
      sources: { patients: 'email:VARCHAR, diagnosis:VARCHAR, acct_ref:VARCHAR' },
      models: { list: by('acct_ref', '{patients}') },
      more: { nodes: { 'test.shop.one': node } },
      schema: 'marketing',
    });
    applyArtifacts(store, artifacts, { isLineageOnly: true });
    expect(statusIn(catalogOfStore(store)).state).toBe(state);
  });

  test('is lost where a list of values is joined back to the people who have them', () => {
    const records = [
      table('db.raw.staff', 'email, salary:number'),
      view('db.core.step', null, 'select distinct salary as pay from db.raw.staff'),
      list('select email, pay from db.raw.staff join db.core.step on pay = salary'),
    ];
    expect(status(records, { rules: [{ ...RULE, data: ['user.financial'] }] }).state).toBe('broken');
  });
});
