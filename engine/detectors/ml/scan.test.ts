import { describe, expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scan } from '@/engine/scan/scan';
import { catalogOf, feature, model, table, typed } from '@/test/records';
import { catalogWithSql, view } from '@/test/sql';

const ML = ['compliance-propagation', 'semantic-change', 'target-leakage', 'train-serve-skew'];

function run(records, baseline, earlier, build = catalogWithSql) {
  const result = scan({
    catalog: build(records),
    baseline: baseline && build(baseline),
    earlier,
    policy: DEFAULT_POLICY,
  });
  expect(result.notChecked.filter(({ reason }) => reason.includes('proof'))).toEqual([]);
  const findings = result.findings
    .filter(({ detector }) => [...ML, 'schema-drift'].includes(detector))
    .sort((a, b) => a.detector.localeCompare(b.detector));
  return { ...result, findings, detectors: findings.map(({ detector }) => detector) };
}

function pipeline({
  type = 'number(10,2)',
  unit = 'USD',
  days = 30,
  risk = 'upper(email)',
  scale = '',
  from = 'raw',
} = {}) {
  const spend = (window) =>
    `select id, sum(amount) as spend from ${from} where at > current_date - ${window} group by id`;
  const [{ schemaMetadata }] = [
    typed({ id: 'int', amount: type, at: 'date', email: 'text', churned: 'boolean' }),
  ];
  Object.assign(schemaMetadata.fields[1], { description: `In ${unit}` });
  Object.assign(schemaMetadata.fields[3], { globalTags: { tags: [{ tag: 'urn:li:tag:PII' }] } });
  return [
    table('raw', null, { schemaMetadata }),
    ...(from === 'raw' ? [] : [view(from, null, 'select * from raw')]),
    view('labels', null, `select id, churned from ${from}`),
    view('off', null, spend(30)),
    view('on_', null, spend(days)),
    view('profile', null, `select ${risk} as risk, id${scale} as size from ${from}`),
    feature('u_offline.spend', ['off']),
    feature('u_online.spend', ['on_']),
    feature('u.risk', ['profile']),
    feature('u.size', ['profile']),
    model('m', ['u_offline.spend', 'u_online.spend', 'u.risk', 'u.size'], {
      label: 'labels/churned',
      labels: risk.includes('churned') ? [] : ['PII'],
    }),
  ];
}

describe('one root cause gives one finding', () => {
  test.each([
    ['a narrowed column', { type: 'number(10,0)' }, ['schema-drift']],
    ['a column that became text', { type: 'text' }, ['schema-drift']],
    ['a new window on one side', { days: 7 }, ['train-serve-skew']],
    ['a new expression that leaks', { risk: 'not churned' }, ['target-leakage']],
    [
      'but two changes to one column give two',
      { type: 'number(10,0)', unit: 'EUR' },
      ['schema-drift', 'semantic-change'],
    ],
  ])('%s', (_, change, detectors) => {
    expect(run(pipeline(change), pipeline()).detectors).toEqual(detectors);
  });
});

test('an old leak hides no new change to its column', () => {
  const [before, after] = ['not churned', 'iff(churned, id, 0)'].map((risk) => pipeline({ risk }));
  expect(run(after, before).detectors).toEqual(['semantic-change', 'target-leakage']);
});

test('inserting a staging model changes no id', () => {
  const faults = { unit: 'EUR', days: 7, risk: 'iff(churned, email, null)' };
  const [direct, staged] = ['raw', 'stg'].map((from) => run(pipeline({ ...faults, from }), pipeline()));
  expect(direct.detectors).toEqual(ML);
  const identityOf = ({ findings }) => findings.map(({ id, extent, severity }) => [id, extent, severity]);
  expect(identityOf(staged)).toEqual(identityOf(direct));
});

test.each([{ unit: 'EUR' }, { scale: ' * 2' }])(
  '%j stands after the baseline has moved on, until it is undone',
  (change) => {
    const [healthy, changed] = [pipeline(), pipeline(change)];
    const first = JSON.parse(JSON.stringify(run(changed, healthy).findings));
    expect(first).toHaveLength(1);
    const second = run(changed, changed, first).findings;
    expect(second).toEqual(first);
    expect(run(healthy, changed, second).findings).toEqual([]);
  },
);

test('an accepted change gets worse when the column changes again', () => {
  const [healthy, doubled, tripled] = ['', ' * 2', ' * 3'].map((scale) => pipeline({ scale }));
  const [first] = run(doubled, healthy).findings;
  const [second] = run(tripled, doubled, [first]).findings;
  expect(second.id).toBe(first.id);
  expect(second.extent).not.toEqual(first.extent);
});

describe('a scan survives', () => {
  test('cycles, through columns and through a model', () => {
    const cycle = (unit) => [
      table('a', [`x #PII "In ${unit}"`, 'y'], { from: { x: 'b/x as SQL: x + 1', y: 'b/y as COPY' } }),
      table('b', [`x "In ${unit}"`, 'y'], { from: { x: 'a/x + a/y as SQL: x * y', y: 'a/y as COPY' } }),
      feature('f_offline.x', ['a']),
      feature('f_online.x', ['b']),
      model('m', ['f_offline.x', 'f_online.x', 'f.gone'], { label: 'a/y' }),
    ];
    const { detectors, notChecked } = run(cycle('EUR'), cycle('USD'));
    expect(detectors).toEqual(ML.slice(0, 3));
    expect(notChecked.map(({ detector }) => detector)).toEqual(expect.arrayContaining(ML));
  });

  test('a model with 2,000 inputs, each of them at fault', () => {
    const names = Array.from({ length: 2000 }, (_, at) => `c${at}`);
    const side = (name, days) => [
      table(name, names, {
        from: Object.fromEntries(names.map((column) => [column, `raw/y as total of y for ${days} days`])),
      }),
      ...names.map((column) => feature(`f_${name}.${column}`, [name])),
    ];
    const wide = (unit) => [
      table('raw', [`y #PII "In ${unit}"`]),
      ...side('offline', 30),
      ...side('online', 7),
      model(
        'm',
        names.map((name) => `f_online.${name}`),
        { label: 'raw/y' },
      ),
    ];
    const { findings, detectors } = run(wide('EUR'), wide('USD'), [], catalogOf);
    expect(detectors).toEqual(ML);
    for (const { affected, proof } of findings) {
      expect(affected.length).toBeGreaterThan(2000);
      expect(proof.length).toBeLessThan(50);
    }
  });

  test('a chain of 3,000 tables', () => {
    const chain = Array.from({ length: 3000 }, (_, at) =>
      table(`t${at + 1}`, 'x', { from: { x: `t${at}/x as x + 1` } }),
    );
    const records = [
      table('t0', 'x'),
      ...chain,
      feature('f_offline.x', ['t3000']),
      feature('f_online.x', ['t5']),
      model('m', ['f_offline.x'], { label: 't0/x' }),
    ];
    expect(run(records, records, [], catalogOf).detectors).toEqual(['target-leakage']);
  });
});
