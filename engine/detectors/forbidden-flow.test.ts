import { expect, test } from 'vitest';
import { parsePolicy } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { testDetector } from '@/test/detector-tester';
import { chart, dashboard, feature, job, model, table, urn } from '@/test/records';
import { catalogWithSql, sqlJob, view } from '@/test/sql';
import { forbiddenFlow } from './forbidden-flow';

const having = (customProperties) => ({ datasetProperties: { customProperties } });
const COLUMNS = 'patient_id, email, diagnosis, blood_pressure:number, country, plan, acct_ref';
const patients = (options) => table('db.raw.patients', COLUMNS, options);
const HEALTH = { name: 'Health', data: ['user.health_and_medical'], never: [{ name: '*.marketing.*' }] };
const EU = { name: 'EU', data: ['user'], from: [{ region: 'eu' }], only: [{ region: 'eu' }] };

const under = (rule, records, policy = {}) => ({ records, policy: { rules: [rule], ...policy } });
/** A marketing view over the patients, or over `db.core.step`, whose SQL comes first. */
function marketing(sql, rule = {}, policy = {}) {
  const [last, first] = [sql].flat().reverse();
  const step = first ? [view('db.core.step', null, first)] : [];
  return under({ ...HEALTH, ...rule }, [patients(), ...step, view('db.marketing.list', null, last)], policy);
}
const select = (what, rest = '') => `select ${what} from db.raw.patients ${rest}`;
const COUNTS = select('diagnosis, count(*) as n', 'group by diagnosis');
const broken = (input, proof, more = {}) => ({ ...input, findings: [{ proof, ...more }] });
const PICKED = ['db.raw.patients/diagnosis > db.marketing.list'];
/** Gives each person the highest blood pressure of the group that they share `key` with. */
const joinedBack = (key) =>
  marketing(
    [
      select(`${key} as k, max(blood_pressure) as top`, 'group by 1'),
      select('email, top', `join db.core.step on k = ${key}`),
    ],
    { unless: ['aggregated'] },
  );
const codes = table('db.ref.icd_codes', 'code, description');

testDetector(forbiddenFlow, {
  quiet: {
    'a catalog with no rules': marketing(select('diagnosis')).records,
    'other columns of the same table': marketing(select('email, plan')),
    'rows that are picked by something else': marketing(select('email', "where plan = 'gold'")),
    'rows that are only sorted by it': marketing(select('email', 'order by diagnosis')),
    'rows that lack it': marketing(select('email', 'where diagnosis is null')),
    'dropping duplicates by it': marketing(
      select('email', 'qualify row_number() over (partition by patient_id, diagnosis order by plan) = 1'),
    ),
    'a column that a CTE names and nothing uses': marketing(
      `with p as (${select('email, diagnosis')}) select email from p`,
    ),
    "numbering a person's own rows by it": marketing(
      select('email, row_number() over (partition by patient_id order by blood_pressure) as n'),
    ),
    'a column with no lineage that has a namesake': under(HEALTH, [
      patients(),
      table('db.marketing.list', 'email, plan', { from: { email: 'db.raw.patients/email' } }),
    ]),
    'its length': marketing(select('email, length(diagnosis) as size')),
    'an excused aggregate, and what copies it': marketing([COUNTS, 'select * from db.core.step'], {
      unless: ['aggregated'],
    }),
    'an excused count of picked rows': marketing(
      select('country, count(*) as n', "where diagnosis = 'E11' group by country"),
      { unless: ['aggregated'] },
    ),
    'an excused ranking of groups': marketing(
      select('diagnosis, rank() over (order by count(*)) as place', 'group by 1'),
      { unless: ['aggregated'] },
    ),
    "a country's total beside each of its people": joinedBack('country'),
    'an excused hash': marketing(select('sha2(email) as token'), {
      data: ['identifiers'],
      unless: ['hashed'],
    }),
    'an excused part': marketing(select('email, left(diagnosis, 1) as chapter'), { unless: ['coarse'] }),
    'a join on an identifier': marketing(
      'select a.plan from db.raw.patients a join db.raw.patients b on a.email = b.email',
      { data: ['user.contact.email'] },
    ),
    'a column that the policy calls not personal': marketing(
      select('email, diagnosis as segment'),
      {},
      { pii: { classes: [{ asset: 'list', column: 'segment', category: 'none' }] } },
    ),
    'data from somewhere else': marketing(select('diagnosis'), { from: [{ name: 'crm.*' }] }),
    'a source that is not among the places where its data may go': under(
      { name: 'Marts', data: ['user'], from: [{ name: 'raw.*' }], only: [{ name: 'marts.*' }] },
      [patients(), view('db.marts.people', null, select('email'))],
    ),
    'a copy in another country of the EU': under(EU, [
      patients(having({ region: 'Germany' })),
      view('db.core.copy', null, select('email'), having({ region: 'eu-west-1' })),
    ]),
    'a deleted table': under(HEALTH, [
      patients(),
      table('db.marketing.old', 'email, diagnosis', { removed: true }),
    ]),
  },

  fires: {
    'a value that is renamed and worked on': broken(
      marketing(
        [select("email, 'x' || diagnosis as code"), 'select email, code as segment from db.core.step'],
        {
          severity: 'critical',
        },
      ),
      ['db.raw.patients/diagnosis > db.core.step/code > db.marketing.list/segment'],
      {
        severity: 'critical',
        asset: 'db.marketing.list',
        columns: ['segment'],
        title: 'list breaks the rule “Health”',
        remedy: expect.stringContaining('Drop segment from Snowflake list'),
      },
    ),
    'people who are picked by it, whatever is excused': broken(
      marketing(select('email', "where diagnosis = 'E11'"), { unless: ['aggregated', 'hashed', 'coarse'] }),
      PICKED,
      { severity: 'high', columns: [], summary: expect.stringContaining("WHERE patients.diagnosis = 'E11'") },
    ),
    'people who have it at all': broken(marketing(select('email', 'where diagnosis is not null')), PICKED),
    'people who are picked in a subquery': broken(
      marketing(
        select('email', `where patient_id in (${select('patient_id', "where diagnosis like 'E%'")})`),
      ),
      PICKED,
    ),
    'people who are picked after a grouping': broken(
      marketing(`select email from (${select('email, diagnosis', 'group by 1, 2')}) where diagnosis = 'E11'`),
      PICKED,
    ),
    'people who are picked by a window over their own rows': broken(
      marketing(
        select('email', "qualify max(iff(diagnosis = 'E11', 1, 0)) over (partition by patient_id) = 1"),
      ),
      PICKED,
    ),
    'the hundred people with the highest value': broken(
      marketing(select('email', 'order by blood_pressure desc limit 100')),
      ['db.raw.patients/blood_pressure > db.marketing.list'],
    ),
    'people who are picked by a join to a list of codes': broken(
      under(HEALTH, [
        ...marketing(select('email', 'join db.ref.icd_codes on diagnosis = code')).records,
        codes,
      ]),
      PICKED,
    ),
    'a copy of a list of picked people': broken(
      marketing([select('email', "where diagnosis = 'E11'"), 'select email from db.core.step']),
      ['db.raw.patients/diagnosis > db.core.step > db.marketing.list'],
    ),
    'a list of picked people that a job copies': broken(
      under(HEALTH, [
        patients(),
        view('db.core.step', null, select('email', "where diagnosis = 'E11'")),
        table('db.marketing.list', 'email'),
        ...sqlJob('insert into db.marketing.list select email from db.core.step', {
          inputs: ['db.core.step'],
          outputs: ['db.marketing.list'],
        }),
      ]),
      ['db.raw.patients/diagnosis > db.core.step > load > db.marketing.list'],
    ),
    "a person's own count and mean": broken(
      marketing(
        select(
          "email, count(case when diagnosis = 'E11' then 1 end) as a, avg(blood_pressure) as b",
          'group by 1',
        ),
        { unless: ['aggregated'] },
      ),
      [
        'db.raw.patients/diagnosis > db.marketing.list/a',
        'db.raw.patients/blood_pressure > db.marketing.list/b',
      ],
    ),
    ...Object.fromEntries(
      [
        ['whether a person has it', 'diagnosis is not null', 'diagnosis'],
        ["a count of a person's own", 'count(distinct diagnosis)', 'diagnosis', 'group by 1'],
        ['a quartile by it', 'ntile(4) over (order by blood_pressure)', 'blood_pressure'],
        ['a rank within a country', 'rank() over (partition by country order by diagnosis)', 'diagnosis'],
        ['how many others share it', 'count(*) over (partition by diagnosis)', 'diagnosis'],
      ].map(([name, expression, source, rest]) => [
        name,
        broken(marketing(select(`email, ${expression} as x`, rest), { unless: ['aggregated'] }), [
          `db.raw.patients/${source} > db.marketing.list/x`,
        ]),
      ]),
    ),
    'the ten people of each country with the highest value': broken(
      marketing(
        select(
          'email',
          'qualify row_number() over (partition by country order by blood_pressure desc) <= 10',
        ),
      ),
      ['db.raw.patients/blood_pressure > db.marketing.list'],
    ),
    'people who are picked by its hash, though hashes are excused': broken(
      marketing(
        [select('email, md5(diagnosis) as h'), "select email from db.core.step where h = md5('E11')"],
        {
          unless: ['hashed'],
        },
      ),
      ['db.raw.patients/diagnosis > db.core.step/h > db.marketing.list'],
    ),
    'people who are picked for being in a tagged table': broken(
      under({ ...HEALTH, data: ['clinic'] }, [
        patients({ labels: ['clinic'] }),
        table('db.raw.users', 'user_id, email'),
        view(
          'db.marketing.list',
          null,
          `select user_id from db.raw.users where email in (${select('email')})`,
        ),
      ]),
      ['db.raw.patients/email > db.marketing.list'],
    ),
    'people for whom an expression of it is null': broken(
      marketing(select('email', "where nullif(diagnosis, 'E11') is null")),
      PICKED,
    ),
    'a group for each date of birth': broken(
      under({ ...HEALTH, unless: ['aggregated'] }, [
        table('db.raw.patients', 'patient_id, birth_date:date, diagnosis'),
        view('db.marketing.list', null, select('birth_date, max(diagnosis) as d', 'group by 1')),
      ]),
      ['db.raw.patients/diagnosis > db.marketing.list/d'],
    ),
    'an aggregate that is not excused': broken(marketing(COUNTS), [
      'db.raw.patients/diagnosis > db.marketing.list/diagnosis',
    ]),
    'an aggregate that lists its people': broken(
      marketing(select('country, listagg(email) as emails', "where diagnosis = 'E11' group by 1"), {
        unless: ['aggregated'],
      }),
      PICKED,
    ),
    'groups by it that list their people': broken(
      marketing(select('diagnosis, listagg(email) as emails', 'group by 1'), { unless: ['aggregated'] }),
      ['db.raw.patients/diagnosis > db.marketing.list/diagnosis'],
    ),
    'the first crossing only, with what lies below it': broken(
      under(HEALTH, [
        ...marketing(select('email, diagnosis')).records,
        view('db.marketing.copy', null, 'select * from db.marketing.list'),
      ]),
      ['db.raw.patients/diagnosis > db.marketing.list/diagnosis > db.marketing.copy/diagnosis'],
      { extent: ['diagnosis', 'db.marketing.copy'] },
    ),
    'the next table, where the first has an exception': broken(
      under(
        HEALTH,
        [
          ...marketing(select('email, diagnosis')).records,
          view('db.marketing.copy', null, 'select * from db.marketing.list'),
        ],
        {
          exceptions: [{ action: 'suppress', detector: 'forbidden-flow', asset: 'list', reason: 'Consent' }],
        },
      ),
      [expect.stringContaining('db.marketing.copy/diagnosis')],
      { asset: 'db.marketing.copy' },
    ),
    'data that starts in a forbidden place': broken(
      under(HEALTH, [table('db.marketing.leads', 'email, diagnosis')]),
      ['db.marketing.leads/diagnosis'],
    ),
    'a chart and its dashboard': broken(
      under({ ...HEALTH, never: [{ platform: 'looker' }] }, [
        patients(),
        chart('Cases', ['db.raw.patients/diagnosis']),
        dashboard('Board', ['Cases']),
      ]),
      ['db.raw.patients/diagnosis > Cases > Board'],
    ),
    'a model, through its feature': broken(
      under({ ...HEALTH, never: [{ kind: 'model' }] }, [
        patients(),
        feature('f.code', ['db.raw.patients/diagnosis']),
        model('churn', ['f.code']),
      ]),
      ['db.raw.patients/diagnosis > code > churn'],
    ),
    'a tag, on a column that is not personal': broken(
      under({ ...HEALTH, data: ['Secret'] }, [
        table('db.raw.deals', 'margin:number #secret, title'),
        view('db.marketing.list', null, 'select margin * 2 as m, title from db.raw.deals'),
      ]),
      ['db.raw.deals/margin > db.marketing.list/m'],
    ),
    "a table's tag, on any of its columns": broken(
      under({ ...HEALTH, data: ['secret'] }, [
        table('db.raw.deals', 'margin:number, title', { labels: ['secret'] }),
        view('db.marketing.list', null, 'select title from db.raw.deals'),
      ]),
      ['db.raw.deals/title > db.marketing.list/title'],
    ),
    'EU data in London, after a table of no known region': broken(
      under(EU, [
        patients(having({ region: 'eu' })),
        view('db.core.step', null, select('email')),
        view('db.uk.copy', null, 'select email from db.core.step', having({ region: 'eu-west-2' })),
      ]),
      ['db.raw.patients/email > db.core.step/email > db.uk.copy/email'],
      { summary: expect.stringContaining('Its region is eu-west-2, by its property region') },
    ),
    'a namesake of the same class, with lineage for the table alone': broken(
      under(EU, [
        patients(having({ region: 'eu' })),
        table('s3:lake/patients', 'email', having({ region: 'us' })),
        job('f', 'export', { inputs: ['db.raw.patients'], outputs: ['s3:lake/patients'] }),
      ]),
      ['db.raw.patients/email', 'db.raw.patients > export > s3:lake/patients', 's3:lake/patients/email'],
    ),
    'tables that feed each other': broken(
      under(HEALTH, [
        patients({ from: { diagnosis: 'db.marketing.list/diagnosis as COPY' } }),
        table('db.marketing.list', 'email, diagnosis', {
          from: { diagnosis: 'db.raw.patients/diagnosis as COPY' },
        }),
      ]),
      [expect.stringContaining('db.marketing.list/diagnosis')],
    ),
  },

  notChecked: {
    'a misspelt place': {
      ...marketing(select('diagnosis'), { never: [{ name: '*.marketting.*' }] }),
      reasons: ['Rule “Health”: Nothing in the catalog matches *.marketting.*'],
    },
    'a misspelt place beside one that is found': {
      ...marketing(select('email'), { never: [...HEALTH.never, { platform: 'tablo' }] }),
      reasons: ['Nothing in the catalog matches Tablo'],
    },
    'a misspelt origin beside one that is found': {
      ...marketing(select('email'), { from: [{ name: 'raw.*' }, { name: 'crn.*' }] }),
      reasons: ['Nothing in the catalog matches crn.*'],
    },
    'a misspelt tag beside a category that is found': {
      ...marketing(select('email'), { data: ['special', 'Secrte'] }),
      reasons: ['No category, tag or term in use is called Secrte'],
    },
    'a misspelt category': {
      ...marketing(select('diagnosis'), { data: ['user.helth'] }),
      reasons: ['No category, tag or term in use is called user.helth'],
    },
    'a misspelt category beside one that is found': {
      ...marketing(select('diagnosis'), { data: ['user.helth', 'user.contact.email'] }),
      reasons: ['No category, tag or term in use is called user.helth'],
    },
    'totals that are joined back to people by a column of no known meaning': {
      ...joinedBack('acct_ref'),
      reasons: ['Totals are joined to people in Snowflake list'],
    },
    'a category that no column has': {
      ...marketing(select('diagnosis'), { data: ['user.financial.credit_card'] }),
      reasons: ['No column is known to hold a card number'],
    },
    'a copy in no known region': {
      ...under(EU, [patients(having({ region: 'eu' })), view('db.core.step', null, select('email'))]),
      reasons: ['The data is in Snowflake step, whose region is not known'],
    },
    'a source in no known region': {
      ...under(EU, [
        table('db.eu.customers', 'email', having({ region: 'eu' })),
        patients(),
        view('db.us.copy', null, select('email'), having({ region: 'us' })),
      ]),
      reasons: ['The region of Snowflake patients is not known, so the data may be in Snowflake copy'],
    },
    'a job with no column lineage': {
      ...under(HEALTH, [
        patients(),
        table('db.marketing.list', 'email, segment'),
        job('f', 'load', { inputs: ['db.raw.patients'], outputs: ['db.marketing.list'] }),
      ]),
      reasons: ['which columns go into Airflow load, so the data may be in Snowflake list'],
    },
    'SQL that cannot be read': {
      ...under(HEALTH, [
        patients(),
        view('db.marketing.list', 'email, segment', 'select from from', { reads: ['db.raw.patients'] }),
      ]),
      reasons: ['which columns go into Snowflake list'],
    },
    'SQL that cannot be read, though its columns have lineage': {
      ...under(HEALTH, [
        patients(),
        view('db.marketing.list', 'email', 'select from from', { from: { email: 'db.raw.patients/email' } }),
      ]),
      reasons: ['The SQL of Snowflake list cannot be read, and may pick rows'],
    },
    'a column that the lineage of its table leaves out': {
      ...under(HEALTH, [
        patients(),
        table('db.marketing.list', 'email, segment', { from: { email: 'db.raw.patients/email' } }),
      ]),
      reasons: ['which columns go into Snowflake list'],
    },
    'an edge with no expression, under another name': {
      ...under(HEALTH, [
        patients(),
        table('db.marketing.list', 'email, segment', { from: { segment: 'db.raw.patients/diagnosis' } }),
      ]),
      reasons: ['does not say how the columns of Snowflake list are computed'],
    },
    'a platform that is not connected': {
      ...marketing(
        select('email'),
        { never: [{ platform: 'tableau' }] },
        { platforms: [{ name: 'Tableau', connected: false }] },
      ),
      reasons: ['Tableau is not connected, and may read the data from Snowflake patients'],
    },
    'a source whose names say nothing': {
      ...under(HEALTH, [
        patients(),
        table('db.raw.zqx', 'kwv1, xjq2, vvb3'),
        view('db.marketing.list', null, 'select kwv1 from db.raw.zqx'),
      ]),
      reasons: ['The columns of Snowflake zqx are unknown, or have names that say nothing'],
    },
  },
});

function run({ records, policy }, earlier = []) {
  const input = { catalog: catalogWithSql(records), policy: parsePolicy(policy, 'It'), earlier };
  return scan({ ...input, detectors: [forbiddenFlow] });
}

test('a rule holds when the only blind spot leads elsewhere', () => {
  const { records, policy } = marketing(select('email'));
  const blind = view('db.core.other', 'a', 'select from from', { reads: ['db.raw.patients'] });
  const { rules, notChecked } = run({ records: [...records, blind], policy });
  expect([rules[0].state, notChecked]).toEqual(['holds', []]);
});

test('a rule holds over an excused count, whatever its columns are called', () => {
  const { rules } = run(marketing(COUNTS, { unless: ['aggregated'] }));
  expect(rules[0].state).toBe('holds');
});

test('a misspelt place among those that are allowed is only a warning, since it makes the rule stricter', () => {
  const only = [{ name: 'db.*' }, { platform: 'tablo' }];
  expect(run(marketing(select('email'), { never: undefined, only })).rules).toMatchObject([
    { state: 'holds', warnings: [expect.stringContaining('Tablo')] },
  ]);
});

test("a finding's reach leaves out the data's allowed uses", () => {
  for (const sql of [select('email, diagnosis'), select('email', "where diagnosis = 'E11'")]) {
    const { records, policy } = marketing(sql);
    const others = [
      view('db.care.chart', null, select('diagnosis')),
      view('db.marketing.copy', null, 'select * from db.marketing.list'),
    ];
    expect(run({ records: [...records, ...others], policy }).findings).toMatchObject([
      { rank: { reach: 1 } },
    ]);
  }
});

test('a rule that holds by an exception says so', () => {
  const exceptions = [
    { action: 'suppress', detector: 'forbidden-flow', asset: 'list', column: 'diagnosis', reason: 'Consent' },
  ];
  const { rules, setAside } = run(marketing(select('email, diagnosis'), {}, { exceptions }));
  expect(rules).toMatchObject([
    { state: 'holds', summary: expect.stringContaining('exception for Snowflake list') },
  ]);
  expect(setAside).toHaveLength(1);
});

test('a finding keeps its id when its path changes, and each rule has its own', () => {
  const idOf = (...args) => run(marketing(...args)).findings[0].id;
  const direct = idOf(select('diagnosis'));
  expect(idOf([select('email, diagnosis'), 'select diagnosis from db.core.step'])).toBe(direct);
  expect(idOf(select('diagnosis'), { name: 'Another' })).not.toBe(direct);
});

test('a finding is not closed by the loss of the region that proved it', () => {
  const copyIn = (region) =>
    under(EU, [
      patients(having({ region: 'eu' })),
      view('db.us.copy', null, select('email'), having({ region })),
    ]);
  const { findings } = run(copyIn('us'));
  const wasChecked = (region) =>
    run(copyIn(region), findings).wasChecked('forbidden-flow', urn('db.us.copy'));
  expect([wasChecked(undefined), wasChecked('eu')]).toEqual([false, true]);
});

test.each([
  [[{ name: 'A', data: ['user'] }], 'Say where the data must never go'],
  [[{ ...HEALTH, data: [] }], 'Say which data'],
  [[{ ...HEALTH, never: [{ schema: 'x' }] }], 'schema'],
  [[{ ...HEALTH, unless: ['masked'] }], 'aggregated'],
  [[HEALTH, { ...HEALTH, name: 'health' }], 'Two rules have the same name'],
])('the policy refuses the rules %j', (rules, message) => {
  expect(() => parsePolicy({ rules }, 'It')).toThrow(message);
});
