import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@polyglot-sql/sdk';
import { afterAll, expect, test } from 'vitest';
import { reviewChange } from '@/engine/change/review-change';
import { planFix } from '@/engine/dbt-fix/plan-fix';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { parseSql } from '@/engine/sql/parse/parse-sql';
import { readCode, readConfig, readManifest } from '@/server/sources/dbt/read-project';
import { createDbtProject } from '../real-dbt';

// Every kind of place reads `events.stamp`. The project is only compiled, so no incremental branch is.

const project = await createDbtProject({
  'dbt_project.yml': `name: shop
profile: shop
on-run-end:
  - "select max(stamp) from {{ ref('events') }}"
models:
  shop:
    +materialized: table
`,
  'models/days.sql': "select date '2024-01-01' as day",
  'models/raw_events.sql': "select 1 as id, date '2024-01-01' as stamp",
  'models/events.sql': `{{ config(
  materialized='incremental', unique_key=['id', 'stamp'], on_schema_change='sync_all_columns',
  incremental_strategy='merge', incremental_predicates=["DBT_INTERNAL_DEST.stamp is not null"],
  post_hook="delete from {{ this }} where stamp < date '2000-01-01'"
) }}
with source as (select id, stamp from {{ ref('raw_events') }})
select id, stamp from source
{% if is_incremental() %}
where stamp >= (select max(stamp) from {{ this }})
{% endif %}
`,
  'models/recent.sql': "{{ config(materialized='ephemeral') }}\nselect id, stamp from {{ ref('events') }}",
  'models/report.sql': `{{ config(pre_hook="select e.stamp from {{ ref('events') }} e") }}\nselect stamp from {{ ref('recent') }}`,
  'models/listed.sql': `select {{ adapter.get_columns_in_relation(ref('events')) | map(attribute='name') | join(', ') or '*' }}
from {{ ref('events') }}`,
  'models/after_list.sql': "select stamp from {{ ref('listed') }}",
  'snapshots/history.sql': `{% snapshot history %}
{{ config(unique_key='id', strategy='check', check_cols=['stamp']) }}
select * from {{ ref('events') }}
{% endsnapshot %}`,
  'tests/not_early.sql': "select * from {{ ref('events') }} where stamp < date '2000-01-01'",
  'models/schema.yml': `models:
  - name: days
    time_spine: { standard_granularity_column: day }
    columns:
      - name: day
        granularity: day
        data_tests:
          - relationships: { arguments: { to: "ref('events')", field: stamp } }
  - name: events
    config:
      contract: { enforced: false }
      post_hook:
        - sql: |
            comment on column {{ this }}.stamp is 'The stamp'
    columns:
      - name: stamp
        data_tests:
          - not_null: { config: { where: "stamp > date '2000-01-01'" } }
unit_tests:
  - name: keeps_stamps
    model: after_list
    given:
      - input: ref('listed')
        format: csv
        rows: |
          id,stamp
          1,2024-01-01
    expect:
      rows: [{ stamp: 2024-01-01 }]
semantic_models:
  - name: activity
    model: ref('events')
    defaults: { agg_time_dimension: stamp }
    entities: [{ name: event, type: primary, expr: id }]
    dimensions:
      - name: stamp
        type: time
        type_params: { time_granularity: day }
    measures:
      - name: active_days
        agg: count_distinct
        expr: date_trunc('day', stamp)
metrics:
  - { name: days_active, label: Days, type: simple, type_params: { measure: active_days } }
`,
});
afterAll(project.remove);

async function plan(change) {
  const catalog = await project.catalog();
  const review = reviewChange(catalog, DEFAULT_POLICY, { asset: 'events', column: 'stamp', change }, 0);
  const config = await readConfig(project.folder);
  const [manifest, files] = [await readManifest(project, config), await readCode(project.folder, config)];
  return planFix({
    ...{ catalog, review, project: { name: 'shop', manifest, files } },
    parse: async (text, grammar) => parseSql(text, grammar, (sql) => parse(sql, grammar)),
  });
}
const placesOf = ({ leftovers }) => leftovers.map(({ path, line, kind }) => `${path}:${line} ${kind}`).sort();

await project.dbt(['run'], ['docs', 'generate', '--no-compile'], ['compile', '--full-refresh']);

test('a drop leaves each place that needs the column to a person, with its file and line', async () => {
  expect(placesOf(await plan({ kind: 'drop' }))).toEqual([
    'dbt_project.yml:4 in-use',
    'models/after_list.sql:1 in-use',
    'models/events.sql:2 in-use',
    'models/events.sql:3 in-use',
    'models/events.sql:4 in-use',
    'models/events.sql:8 unconfirmed',
    'models/events.sql:9 in-use',
    'models/report.sql:1 in-use',
    'models/report.sql:1 jinja',
    'models/schema.yml:25 yaml',
    'models/schema.yml:36 yaml',
    'models/schema.yml:40 yaml',
    'models/schema.yml:8 yaml',
    'snapshots/history.sql:2 jinja',
    'tests/not_early.sql:1 in-use',
  ]);
});

test('after a rename, dbt builds the project anew and then incrementally', async () => {
  const fix = await plan({ kind: 'rename', to: 'seen_on' });
  expect(placesOf(fix)).toEqual(['models/events.sql:8 unconfirmed']);
  for (const { path, after } of fix.edits) writeFileSync(join(project.folder, path), after);
  expect(await project.dbt(['build', '--full-refresh'], ['build'])).toEqual([]);

  const [{ entities, dimensions, measures }] = JSON.parse(
    project.read('target/semantic_manifest.json'),
  ).semantic_models;
  const expressions = [...entities, ...dimensions, ...measures].map(({ name, expr }) => expr ?? name);
  expect(await project.query(`select ${expressions} from events`)).toMatchObject([
    [{ seen_on: '2024-01-01' }],
  ]);
});
