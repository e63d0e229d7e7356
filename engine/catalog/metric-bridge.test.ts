import { expect, test } from 'vitest';
import { reviewChange } from '@/engine/change/review-change';
import { parsePolicy } from '@/engine/policy/policy';
import { aspects, catalogOf, field, ownership, short, table, urn } from '@/test/records';

const MODEL = 'urn:li:semanticModel:(urn:li:dataPlatform:dbt,finance,lending)';
const POLICY = parsePolicy({ platforms: [{ name: 'snowflake', connected: true }] }, 'policy');
const metricUrn = (name) => `urn:li:metric:(urn:li:dataPlatform:dbt,finance,${name})`;
const edges = (...urns) => urns.map((destinationUrn) => ({ destinationUrn }));
const LOANS = table('db.s.loans', 'id, balance, rate', {
  semanticModelProperties: { semanticModel: MODEL, alias: 'l' },
});
const modelled = (expression) => ({
  metricInfo: { name: 'Book', semanticModel: MODEL, expression: { dialects: [{ expression }] } },
});

function dropping(column, ...records) {
  const request = { asset: 'loans', column, change: { kind: 'drop' } };
  return reviewChange(catalogOf([LOANS, ...records]), POLICY, request, 0);
}

test.each([
  [
    'its fields',
    { metricUpstreams: { fieldUpstreams: edges(field('db.s.loans/balance')) } },
    'breaking safe',
  ],
  [
    'only its table',
    { metricUpstreams: { datasetUpstreams: edges(urn('db.s.loans')) } },
    'cannot-tell cannot-tell',
  ],
  [
    'some of its fields, and a filter on another',
    {
      ...modelled('sum(balance) filter (where rate > 0)'),
      metricUpstreams: { fieldUpstreams: edges(field('db.s.loans/balance')) },
    },
    'breaking breaking',
  ],
  ['its semantic model and expression', modelled('SUM(l.balance)'), 'breaking safe'],
  ['a condition', modelled("sum(case when id > 0 and 'rate' <> '' then \"BALANCE\" end)"), 'breaking safe'],
  ['a name that is no column', modelled('sum(balance) * yield'), 'cannot-tell cannot-tell'],
  ['only its semantic model', { metricInfo: { semanticModel: MODEL } }, 'cannot-tell cannot-tell'],
])('a metric that states %s', (_, metric, verdicts) => {
  const records = aspects(metricUrn('book'), metric);
  expect(['balance', 'rate'].map((column) => dropping(column, records).verdict).join(' ')).toBe(verdicts);
});

test("a derived metric breaks with its input, and its semantic model's owner hears of it", () => {
  const { summary, affected, assets } = dropping(
    'balance',
    aspects(MODEL, { ownership: ownership(['ana']) }),
    aspects(metricUrn('book'), modelled('sum(balance)')),
    aspects(metricUrn('growth'), { metricRelationships: { derivedFrom: edges(metricUrn('book')) } }),
  );
  expect(summary).toBe('Dropping loans.balance breaks 2 metrics.');
  expect(affected.map((place) => [short(place), place.owners])).toEqual([
    ['finance.book', ['ana']],
    ['finance.growth', []],
  ]);
  expect(assets[1]).toMatchObject({ name: 'Book', kind: 'metric', platform: 'dbt' });
});
