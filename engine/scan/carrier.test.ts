import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DETECTORS } from '@/engine/detectors';
import { parsePolicy } from '@/engine/policy/policy';
import { DrawnEstate } from '@/test/drawn-estate';
import { chart, dashboard, feature, job, model, queriedAt, table } from '@/test/records';
import { createRescanner } from '@/test/rescanner';
import { view } from '@/test/sql';

/** Returns the last scan. A state is a list of records, or `{ records, source, policy, now, detectors }`. */
function play(states) {
  const rescan = createRescanner();
  return states
    .map((state, at) => rescan(Array.isArray(state) ? { records: state } : state, `State ${at}`))
    .at(-1);
}

const copies = (name, ...sources) => {
  const from = Object.fromEntries(sources.map((source) => [source.split('/')[1], `${source} as IDENTITY`]));
  return table(name, Object.keys(from), { from });
};
const people = table('people', 'patient_id, email, birth_date, churned');
const homes = table('homes', 'patient_id, postcode');
const jobs = table('jobs', 'patient_id, gender');
const joined = copies('joined', 'people/patient_id', 'people/birth_date', 'homes/postcode');
const fedBy = (source) => table('facts', 'x', { from: { x: source } });
const learner = [feature('f.x', ['facts/x']), model('m', ['f.x'], { label: 'people/churned' })];
const withEach = (records, ...variants) => variants.map((variant) => [...records, ...variant]);

/** It claims a path whether or not there is one. */
const hasty = {
  ...{ name: 'hasty', reliesOn: [] },
  run({ catalog: { columns } }) {
    const path = ['email', 'x'].map((name) => columns.find((column) => column.name === name));
    const draft = {
      cause: [],
      severity: 'low',
      asset: path[1].asset,
      columns: [],
      affected: [],
      evidence: [],
    };
    return { drafts: [{ ...draft, proof: [path] }], gaps: [] };
  },
};
const [copied, unexplained] = withEach(
  [people, ...learner],
  [fedBy('people/churned as IDENTITY')],
  [fedBy('people/churned')],
);

/** For each kind of work, states whose last change lies at the edge of its reach. */
const EDGES = {
  'pii-regression evidence': withEach(
    [table('a', 'email')],
    ...[{ email: 'a/email as length(email)' }, {}].map((from) => [table('customers', 'email', { from })]),
  ),
  'pii-regression trees': withEach([people], [], [copies('copy', 'people/email')]),
  'pii-regression draft': withEach(
    [people],
    [copies('copy', 'people/email')],
    [copies('copy', 'people/email'), copies('more', 'copy/email')],
  ),
  'pii-regression unread': withEach(
    [people],
    [table('b', 'qzx')],
    [table('b', 'qzx', { from: { qzx: 'people/churned' } })],
  ),
  'privacy-convergence drafts': withEach(
    [people, homes, joined],
    [],
    [chart('c', ['joined/birth_date', 'joined/postcode'])],
  ),
  'privacy-convergence doubt': withEach(
    [people, homes],
    [table('b', 'n')],
    [table('b', 'n', { reads: ['people', 'homes'] })],
  ),
  'join-risk facts': withEach(
    [homes, copies('kin', 'homes/patient_id', 'homes/postcode'), jobs],
    ...[{}, { x: 'jobs/gender as IDENTITY' }].map((from) => [
      table('b', 'patient_id, x', { from: { patient_id: 'homes/patient_id as IDENTITY', ...from } }),
    ]),
  ),
  'join-risk converged': withEach(
    [homes, jobs, table('births', 'patient_id, birth_date', { from: { patient_id: 'homes/patient_id' } })],
    ...[{}, { postcode: 'homes/postcode', gender: 'jobs/gender' }].map((from) => [
      table('b', 'patient_id, postcode, gender', { from: { patient_id: 'homes/patient_id', ...from } }),
    ]),
  ),
  'target-leakage leaks': withEach([people, ...learner], [fedBy('people/email')], [fedBy('people/churned')]),
  'compliance-propagation exposures': withEach(
    [table('people', 'email #PII, churned'), ...learner],
    [fedBy('people/churned')],
    [fedBy('people/email')],
  ),
  'train-serve-skew verdict': withEach(
    [
      table('orders', 'total'),
      table('trained', 'x', { from: { x: 'orders/total as total * 2' } }),
      ...[feature('f_offline.x', ['trained/x']), feature('f_online.x', ['served/x'])],
    ],
    ...[2, 3].map((factor) => [table('served', 'x', { from: { x: `orders/total as total * ${factor}` } })]),
  ),
  // A local change hides an edit of the source, and is then undone.
  'semantic-change doubts': [copied, { records: copied, source: unexplained }, unexplained],
  proof: withEach([people], [fedBy('people/email')], [fedBy('people/churned')]).map((records) => ({
    records,
    detectors: [hasty],
  })),
  reach: withEach([people], [], [chart('c', ['people/email'])]),
};

test.each(Object.entries(EDGES))(
  '%s is right at the edge of its reach, and would be wrong with a smaller one',
  (kind, states) => {
    expect(play(states).needsItsReach(kind)).toEqual(true);
  },
);

const excepting = (asset, until) => ({
  policy: parsePolicy(
    {
      exceptions: [
        { detector: 'pii-regression', action: 'suppress', reason: 'For now', asset, column: 'email', until },
      ],
    },
    'The policy',
  ),
});
const untraced = (from) => [
  table('people', 'email #PII, churned'),
  table('facts', 'x', { reads: ['people'], from }),
  ...learner,
];

test.each(
  Object.entries({
    'a reader goes': withEach([people, chart('c', ['people/email'])], [dashboard('d', ['c'])], []),
    'two copies change places': withEach(
      [people],
      ...[
        ['x', 'y'],
        ['y', 'x'],
      ].map((names) => [
        table('b', 'x, y', {
          from: Object.fromEntries(names.map((name) => [name, 'people/email as IDENTITY'])),
        }),
      ]),
    ),
    'a label that is not upstream becomes a copy': withEach(
      [people, fedBy('people/churned'), feature('f.x', ['facts/x']), model('m', ['f.x'], { label: 'b/y' })],
      ...[{}, { y: 'people/churned as IDENTITY' }].map((from) => [table('b', 'y', { from })]),
    ),
    'two ways to a model change places': withEach(
      [people, fedBy('b/x + b/y'), ...learner],
      ...[
        ['x', 'y'],
        ['y', 'x'],
      ].map((names) => [
        table('b', 'x, y', { from: Object.fromEntries(names.map((name) => [name, 'people/churned'])) }),
      ]),
    ),
    "a job loses its lineage to a table that is not the model's": withEach(
      [people, table('facts', 'x'), table('b', 'y'), ...learner],
      ...[{ y: 'people/churned' }, {}].map((from) =>
        job('f', 'j', { inputs: ['people'], outputs: ['b', 'facts'], from }),
      ),
    ),
    'usage changes': [1, 1000].map((queries) => [table('people', 'email', queriedAt(0, queries))]),
    'an exception ends': [0, Date.UTC(2030, 0)].map((now) => ({
      records: [people],
      now,
      ...excepting('people', '2029-01-01'),
    })),
    'a namesake makes an exception ambiguous': withEach(
      [table('a.people', 'email')],
      [],
      [table('b.people', 'x')],
    ).map((records) => ({ records, ...excepting('people') })),
    'the policy changes': [9, 5].map((minColumns) => ({
      records: ['stock', 'stock_copy'].map((name) => table(name, 'sku, bin, lot, batch, weight, size')),
      policy: parsePolicy({ duplicates: { minColumns } }, 'The policy'),
    })),
    'an edge starts to dangle': [untraced({}), untraced({ x: 'people/gone' })],
    'another kind of restricted data appears': withEach(
      [table('people', 'churned'), fedBy('c/x'), ...learner],
      ...[[], [table('a', 'y #PHI')]].map((first) => [...first, table('c', 'x #PII #PHI')]),
    ),
    'a column stays dropped by a local change': [
      [homes],
      ...[1, 2].map(() => ({ records: [table('homes', 'patient_id')], source: [homes] })),
    ],
    'a local change hides what the source gains': [
      [homes],
      { records: [homes], source: [table('homes', 'patient_id, postcode, x')] },
      [homes],
    ],
  }),
)('a rescan is right when %s', (_, states) => {
  expect(play(states).findings.length > 0).toEqual(true);
});

test('after any edits, a rescan gives exactly what a fresh scan gives', () => {
  const [fired, shrinkable] = [new Set(), new Set()];
  const step = fc.record({
    edits: fc.array(fc.noBias(fc.nat(9999)), { minLength: 1, maxLength: 3 }),
    isLocal: fc.nat(3).map((n) => n === 2),
  });
  const property = fc.property(
    fc.noBias(fc.nat()),
    fc.array(step, { minLength: 12, maxLength: 12 }),
    (seed, steps) => {
      const [estate, rescan] = [new DrawnEstate(seed), createRescanner()];
      let source = [];
      for (const { edits, isLocal } of [{ edits: [] }, ...steps]) {
        const why = `After editing ${edits.map((n) => estate.edit(n))}`;
        const state = estate.draw();
        if (!isLocal) source = state.records;
        const { findings, carrier } = rescan({ ...state, source }, why);
        for (const { detector } of findings) fired.add(detector);
        for (const kind of carrier.shrinkable) shrinkable.add(kind);
      }
    },
  );
  fc.assert(property, { numRuns: 8 * Number(process.env.FUZZ_RUNS ?? 1), endOnFailure: true });
  expect([...fired].sort()).toEqual(DETECTORS.map(({ name }) => name).sort());
  expect([...shrinkable].sort()).toEqual(Object.keys(EDGES).sort());
});

test('the work is that of the change, however large the rest is', () => {
  const team = (name, where = '') => [
    table(`${name}.s.people`, 'patient_id, email #PII, birth_date, churned'),
    table(`${name}.s.homes`, 'patient_id, postcode'),
    view(
      `${name}.s.facts`,
      null,
      `select p.patient_id, email, birth_date, postcode, churned from ${name}.s.people p join ${name}.s.homes h using (patient_id) ${where}`,
    ),
    feature(`${name}.x`, [`${name}.s.facts/churned`, `${name}.s.facts/email`]),
    model(name, [`${name}.x`], { label: `${name}.s.people/churned`, customProperties: {} }),
  ];
  const workAmong = (others, where) => {
    const rest = [...'bcdefghijk'.slice(0, others)].flatMap((name) => team(name));
    const same = [...team('a'), ...rest];
    return play([same, same, [...team('a', where), ...rest]]).carrier.done;
  };
  expect(workAmong(2, '')).toEqual({});
  const work = workAmong(2, 'where churned > 0');
  expect(workAmong(10, 'where churned > 0')).toEqual(work);
  expect(work).toMatchObject({
    'pii-regression evidence': 1,
    'pii-regression trees': 2,
    'privacy-convergence drafts': 3,
    'target-leakage leaks': 1,
    'compliance-propagation exposures': 1,
  });
});
