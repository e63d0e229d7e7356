import { expect } from 'vitest';
import { testDetector } from '@/test/detector-tester';
import { feature, job, jobUrn, model, table } from '@/test/records';
import { view } from '@/test/sql';
import { compliancePropagation } from './compliance-propagation';

const people = table('people', 'id, email #PII, diagnosis #PHI, card #PCI, plan');
const reading = (sql, options, columns = null) => [
  people,
  view('inputs', columns, sql),
  feature('f.x', ['inputs']),
  model('m', ['f.x'], options),
];
const DOMAIN = "select split_part(email, '@', 2) as x from people";

testDetector(compliancePropagation, {
  quiet: {
    'a model that carries the label': reading(DOMAIN, { labels: ['Personal Data'] }),
    'a model that is not deployed': reading(DOMAIN, { deployed: false }),
    'another column of the table': reading('select email, plan as x from people'),
    'a count': reading('select count(distinct email) as x from people group by plan'),
    'a column that only picks rows': reading('select plan as x from people where email is not null'),
    'a column that is declared anonymous': reading(DOMAIN, {}, 'x #Anonymised'),
    'a label that is not restricted': reading('select card as x from people'),
    "a table's label, where its columns say which are meant": [
      table('t', 'email #PII, x', { labels: ['PII'] }),
      feature('f.x', ['t']),
      model('m', ['f.x']),
    ],
  },

  fires: {
    'PII that is transformed on the way': {
      records: reading(DOMAIN),
      findings: [
        {
          severity: 'high',
          asset: 'm',
          summary: expect.stringContaining('PII from people.email reaches m through f.x.'),
          proof: ['people/email > inputs/x > x > m > m-api'],
        },
      ],
    },
    'PHI, where the model carries only PII': {
      records: reading('select email || diagnosis as x from people', { labels: ['PII'] }),
      findings: [{ extent: ['PHI in f.x'] }],
    },
    'two kinds, once': {
      records: reading('select email || diagnosis as x from people'),
      findings: [{ extent: ['PII in f.x', 'PHI in f.x'] }],
    },
    'a model that says it has none': { records: reading(DOMAIN, { labels: ['No PII'] }), findings: [{}] },
    "one of the policy's labels": {
      records: reading('select card as x from people', { labels: ['PII'] }),
      policy: { ml: { restrictedLabels: ['PCI'] } },
      findings: [{ extent: ['PCI in f.x'] }],
    },
    'a feature that has the label itself': {
      records: [feature('f.x', [], { labels: ['PII'] }), model('m', ['f.x'])],
      findings: [{ severity: 'high', proof: ['x > m > m-api'] }],
    },
    'a label on a whole table, at medium': {
      records: [table('t', 'x', { labels: ['PII'] }), feature('f.x', ['t']), model('m', ['f.x'])],
      findings: [{ severity: 'medium' }],
    },
    "a training job's input, at medium, with how to firm it up": {
      records: [
        people,
        job('ml', 'train', { inputs: ['people'] }),
        model('m', [], { trainingJobs: [jobUrn('ml', 'train')] }),
      ],
      findings: [
        {
          severity: 'medium',
          remedy: expect.stringContaining('source_columns'),
          proof: expect.arrayContaining(['people > train > m > m-api']),
        },
      ],
    },
  },

  notChecked: {
    'a model with no inputs': { records: [model('m', [])], reasons: ['no known features or training data'] },
    'a source with no schema': {
      records: [feature('f.x', ['lake']), model('m', ['f.x'])],
      reasons: ['no known columns'],
    },
    'a table that reads restricted data with no column lineage': {
      records: [people, table('t', 'x', { reads: ['people'] }), feature('f.x', ['t']), model('m', ['f.x'])],
      reasons: ['column lineage stops short'],
    },
  },
});
