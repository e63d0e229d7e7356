import { expect, test } from 'vitest';
import { reviewChange } from '@/engine/change/review-change';
import { parsePolicy } from '@/engine/policy/policy';
import { COVERED, check } from '@/test/pull-request';
import { short, table } from '@/test/records';
import { catalogWithSql } from '@/test/sql';

// These manifests hold no macros. Lists that real dbt compiles are in test/oracle/column-lists.test.ts.

const STAR = "select {{ dbt_utils.star(ref('stg')) }} from {{ ref('stg') }}";
const FILL = `with f as (select {{ fivetran_utils.fill_staging_columns(adapter.get_columns_in_relation(ref('stg')), wanted()) }}
  from {{ ref('stg') }}) select id, tier from f`;

/** `stg` selects the columns, `wide` is compiled to the SQL, and `mart` may read that. */
const project = (columns, code, compiled, mart = 'select id from {wide}') => ({
  sources: { members: 'id, tier' },
  models: { stg: `select ${columns} from {members}`, wide: compiled, mart },
  nodes: { wide: { raw_code: code } },
});
const starred = (columns, listed, mart) => project(columns, STAR, `select ${listed} from {stg}`, mart);
const filled = (columns, tier, code = FILL) =>
  project(columns, code, `with f as (select id as id, ${tier} as tier from {stg}) select id, tier from f`);
const answerOf = ({ verdict, affected }) => [
  verdict,
  ...affected.map((place) => `${short(place).split('.').at(-1)} ${place.effect}`),
];
const NAMES_TIER = 'select tier from {wide}';

test.each([
  ['the older table', 'id, tier'],
  ['the new one', 'id'],
])('a list that the head compiled against %s hands a drop on', (_, listed) => {
  expect(answerOf(check(starred('id, tier', 'id, tier'), starred('id', listed)))).toEqual(['safe']);
  expect(
    answerOf(check(starred('id, tier', 'id, tier', NAMES_TIER), starred('id', listed, NAMES_TIER))),
  ).toEqual(['breaking', 'mart/tier hard-break']);
});

test('a new model whose list was compiled against the older table does not fail', () => {
  const base = { sources: { members: 'id, tier' }, models: { stg: 'select id, tier from {members}' } };
  expect(check(base, starred('id', 'id, tier')).verdict).toBe('safe');
});

test.each(['tier', 'cast(null as text)'])(
  'a reader that turns it to NULL is not adapted, compiled as %s',
  (tier) => {
    for (const code of [FILL, `${FILL} {# edited #} where true`]) {
      const head = filled('id', tier, code);
      head.models.wide += code === FILL ? '' : ' where true';
      expect(answerOf(check(filled('id, tier', 'tier'), head))).toEqual([
        'breaking',
        'wide/tier silent-break',
      ]);
    }
  },
);

test('a reader that no longer selects the NULL is adapted', () => {
  const compiled = 'with f as (select id as id, tier as tier from {stg}) select id from f';
  const head = project('id', FILL.replace('id, tier from f', 'id from f'), compiled);
  expect(check(filled('id, tier', 'tier'), head).verdict).toBe('safe');
});

test.each([
  [STAR, 'safe'],
  ["select {{ in_house(ref('stg')) }} from {{ ref('stg') }}", 'cannot-tell'],
  ["select id, {{ in_house('tier') }} from {{ ref('stg') }}", 'breaking'],
])("DataHub's copy of the model %s is %s", (viewLogic, verdict) => {
  const viewProperties = { viewLogic, formattedViewLogic: 'select id, tier from db.s.stg' };
  const catalog = catalogWithSql([
    table('dbt:db.s.stg', 'id, tier'),
    table('dbt:db.s.wide', 'id, tier', { viewProperties, reads: ['dbt:db.s.stg'] }),
  ]);
  const request = { asset: 'stg', column: 'tier', change: { kind: 'drop' } };
  expect(reviewChange(catalog, parsePolicy(COVERED, 'policy'), request, 0).verdict).toBe(verdict);
});
