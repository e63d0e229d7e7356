import { expect } from 'vitest';
import { testDetector } from '@/test/detector-tester';
import { aspects, feature, job, jobUrn, model, table, urn } from '@/test/records';
import { view } from '@/test/sql';
import { targetLeakage } from './target-leakage';

const users = table('users', 'id, plan, left_on:date, churned:boolean, month:date');
const labels = view('labels', null, 'select id, churned as y from users');
/** The model's one feature is the column `x` of this query. */
const reading = (sql, options = {}) => [
  users,
  labels,
  view('inputs', null, sql),
  feature('f.x', ['inputs']),
  model('churn', ['f.x'], { label: 'labels/y', ...options }),
];
const trainedOn = (sql) => [
  users,
  labels,
  view('training', null, sql),
  job('ml', 'train', { inputs: ['training'] }),
  model('churn', [], { label: 'labels/y', trainingJobs: [jobUrn('ml', 'train')] }),
];
const LEAK = 'select id, iff(y, 1, 0) as x from labels';
const severity = (records, level) => ({ records, findings: [{ severity: level }] });

testDetector(targetLeakage, {
  quiet: {
    'an ordinary ancestor that both share': [
      users,
      view('outcomes', null, 'select id, left_on is not null as y from users'),
      view('inputs', null, 'select id, year(left_on) as x from users'),
      feature('f.x', ['inputs']),
      model('churn', ['f.x'], { label: 'outcomes/y' }),
    ],
    "a join to the label's table on its key": reading(
      'select u.id, upper(plan) as x from users u join labels l on l.id = u.id',
    ),
    'a leak into a column that the model does not read': reading(
      'select id, plan as x, not churned as stays from users',
    ),
    'a filter on the label in a CTE that the input does not come through': reading(
      `with gone as (select id from labels where y)
       select u.plan as x, g.id as gone_id from users u left join gone g on g.id = u.id`,
    ),
    'a training table that holds the label': trainedOn(
      'select u.plan, l.y as target from users u join labels l using (id)',
    ),
    'a training table that holds it as 0 and 1': trainedOn(
      'select plan, iff(churned, 1, 0) as target from users',
    ),
    'a training table that drops unlabelled rows': trainedOn(
      'select plan, churned from users where churned is not null',
    ),
    'a training table that is grouped by its key and the label': trainedOn(
      'select id, churned, count(plan) as plans from users group by id, churned',
    ),
    'a label that the feature store lists and marks': [
      users,
      feature('f.churned', ['users'], { labels: ['Label'] }),
      feature('f.plan', ['users']),
      model('churn', ['f.churned', 'f.plan']),
    ],
    'a feature that an exception names': {
      records: reading(LEAK),
      policy: {
        exceptions: [{ detector: 'target-leakage', action: 'suppress', asset: 'x', reason: 'Known.' }],
      },
    },
  },

  fires: {
    'an input that is computed from the label, through two tables': {
      records: [
        ...reading('select id, risk * 2 as x from middle'),
        view('middle', null, 'select id, iff(y, 1, 0) as risk from labels'),
      ],
      findings: [
        {
          severity: 'critical',
          asset: 'churn',
          affected: ['x', 'churn', 'churn-api'],
          proof: ['labels/y > middle/risk > inputs/x > x > churn > churn-api'],
          evidence: [
            "labels/y: The model's own property names it as the label.",
            expect.stringMatching(/^middle\/risk: Computed as `.*\(labels\.y, 1, 0\)`$/),
            'inputs/x: Computed as `middle.risk * 2`',
            'x: It is matched to inputs.x by name. Confidence of the path: 80%.',
          ],
        },
      ],
    },
    'the column that the label is a copy of': {
      records: reading('select id, not churned as x from users'),
      findings: [
        {
          summary: expect.stringContaining('computed from users.churned, the original of its label labels.y'),
          proof: ['users/churned > inputs/x > x > churn > churn-api', 'users/churned > labels/y'],
        },
      ],
    },
    'a filter on the label': {
      records: reading('select id, count(*) as x from users where not churned group by id'),
      findings: [
        {
          severity: 'critical',
          proof: expect.arrayContaining(['users/churned > inputs', 'inputs/x > x > churn > churn-api']),
        },
      ],
    },
    "a join's condition on the label": severity(
      reading('select u.plan as x from users u join labels l on l.id = u.id and l.y'),
      'critical',
    ),
    'a join to a table that is filtered on it': severity(
      [
        ...reading('select u.plan as x from users u join gone g on g.id = u.id'),
        view('gone', null, 'select id from labels where y'),
      ],
      'critical',
    ),
    'a subquery that is filtered on it': severity(
      reading('select (select count(*) from labels l where l.y and l.id = u.id) as x from users u'),
      'critical',
    ),
    'the label as a feature': severity(
      [users, feature('f.z', ['users/churned']), model('m', ['f.z'], { label: 'users.churned' })],
      'critical',
    ),
    'lineage that the catalog states, with no expression': {
      records: [
        table('users', 'churned @Label'),
        table('inputs', 'risk', { from: { risk: 'users/churned' } }),
        feature('f.x', ['inputs'], { source_columns: 'risk' }),
        model('churn', ['f.x']),
      ],
      findings: [
        {
          severity: 'critical',
          evidence: expect.arrayContaining([expect.stringContaining('No expression is known')]),
        },
      ],
    },
    'a label that the policy declares': {
      records: reading(LEAK, { label: undefined }),
      policy: { ml: { labels: [{ model: 'churn', column: 'labels.y' }] } },
      findings: [{ severity: 'critical' }],
    },
    "the model's own label, beside a declared one that has no lineage to it": {
      records: [...reading(LEAK), table('elsewhere', 'flag:boolean')],
      policy: { ml: { labels: [{ model: 'churn', column: 'elsewhere.flag' }] } },
      findings: [{ severity: 'critical', title: 'churn learns from its own label, y' }],
    },
    "the policy's own name for the property": {
      records: reading(LEAK, { label: undefined, customProperties: { Target: 'labels.y' } }),
      policy: { ml: { labelProperty: 'target' } },
      findings: [{ severity: 'critical' }],
    },
    'a model that is not deployed, a step lower': severity(reading(LEAK, { deployed: false }), 'high'),
    'a lagged label, lower and saying so': {
      records: reading('select lag(churned) over (partition by id order by month) as x from users'),
      findings: [
        {
          severity: 'medium',
          summary: expect.stringContaining('lagged in time, by `lag(users.churned) over'),
        },
      ],
    },
    'a window that ends before the row, as lagged': severity(
      reading(
        'select avg(churned::int) over (order by month rows between 6 preceding and 1 preceding) as x from users',
      ),
      'medium',
    ),
    'a join to an earlier month, as lagged': severity(
      reading(
        "select p.churned as x from users u left join users p on p.id = u.id and p.month = u.month - interval '1 month'",
      ),
      'medium',
    ),
    ...Object.fromEntries(
      [
        'lead(churned) over (order by month)',
        'lag(churned) over (order by month desc)',
        'churned::int - lag(churned::int) over (order by month)',
        'avg(churned::int) over (order by month rows between 6 preceding and current row)',
      ].map((sql) => [
        `${sql}, as not lagged`,
        severity(reading(`select ${sql} as x from users`), 'critical'),
      ]),
    ),
    'a recent window, as not lagged': severity(
      reading(
        "select max(churned) as x from users where month > current_date - interval '30 days' group by id",
      ),
      'critical',
    ),
    'a feature known only by its table, at medium, with how to firm it up': {
      records: reading('select id, iff(y, 1, 0) as risk from labels'),
      findings: [
        {
          severity: 'medium',
          remedy: expect.stringContaining('source_columns'),
          proof: ['labels/y > inputs/risk', 'inputs > x > churn > churn-api'],
        },
      ],
    },
    "a feature known only by the label's table, at medium": severity(
      [users, feature('f.x', ['users']), model('m', ['f.x'], { label: 'users/churned' })],
      'medium',
    ),
    'a LAG that the catalog states, as lagged': severity(
      [
        users,
        table('t', 'x', { from: { x: 'users/churned as SQL: LAG(churned, 1)' } }),
        feature('f.x', ['t']),
        model('m', ['f.x'], { label: 'users/churned' }),
      ],
      'medium',
    ),
    "a training job's input": {
      records: trainedOn(
        'select churned, avg(churned::int) over (partition by plan) as plan_risk from users',
      ),
      findings: [
        { severity: 'medium', proof: expect.arrayContaining(['training > train > churn > churn-api']) },
      ],
    },
    "a training run's input": {
      records: [
        ...trainedOn('select churned, not churned as stays from users').slice(0, 3),
        aspects('urn:li:dataProcessInstance:run', {
          dataProcessInstanceInput: { inputs: [urn('training')] },
        }),
        model('churn', [], {
          label: 'labels/y',
          deployed: false,
          trainingJobs: ['urn:li:dataProcessInstance:run'],
        }),
      ],
      findings: [{ severity: 'low' }],
    },
  },

  notChecked: {
    'a model with no label': {
      records: reading(LEAK, { label: undefined }),
      reasons: ['1 model has no known label'],
    },
    'a declared label that has no lineage to the model': {
      records: [...reading(LEAK, { label: undefined }), table('elsewhere', 'flag:boolean')],
      policy: { ml: { labels: [{ model: 'churn', column: 'elsewhere.flag' }] } },
      reasons: ['a declared label with no lineage to the model'],
    },
    'a label that names no column': {
      records: reading(LEAK, { label: 'labels.gone' }),
      reasons: ['matches no single column'],
    },
    'a Shipping Label': {
      records: [table('t', ['x @Shipping Label']), feature('f.x', ['t']), model('m', ['f.x'])],
      reasons: ['no known label'],
    },
    'two marked columns': {
      records: [table('t', 'x #label, y #label'), feature('f.x', ['t']), model('m', ['f.x'])],
      reasons: ['several columns upstream'],
    },
    'a feature that the catalog lacks': {
      records: [users, model('m', ['f.gone'], { label: 'users/churned' })],
      reasons: ['a feature that the catalog lacks'],
    },
    "a table that reads the label's with no column lineage": {
      records: [
        users,
        table('t', 'x', { reads: ['users'] }),
        feature('f.x', ['t']),
        model('m', ['f.x'], { label: 'users/churned' }),
      ],
      reasons: ['column lineage stops short'],
    },
  },
});
