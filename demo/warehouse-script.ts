import { compareText, unique } from '@/engine/base/collections';
import { inBuildOrder } from '@/engine/catalog/build-order';
import type { DbtNode } from '@/engine/catalog/dbt/artifacts';

const HEADER = `-- Builds the demo's warehouse. Run it in a DuckDB database whose file is harbourlight.duckdb.
-- Written by \`npm run demo\` from the dbt project in this folder.`;

/** What `dbt build` runs, as one script that needs only DuckDB: the hook that makes the raw tables, then each model. */
export function warehouseScript(nodes: Readonly<Record<string, DbtNode>>): string {
  const sorted = Object.entries(nodes).sort(([a], [b]) => compareText(a, b));
  const ordered = inBuildOrder(
    sorted,
    ([id]) => id,
    ([, node]) => node.depends_on?.nodes ?? [],
  ).map(([, node]) => node);
  const hooks = ordered.filter((node) => node.resource_type === 'operation');
  const models = ordered.filter(
    (node) => node.resource_type === 'model' && node.config?.materialized !== 'ephemeral',
  );
  const statements = [
    ...hooks.map(codeOf),
    unique(models.map(({ schema }) => `create schema if not exists ${schema}`)).join(';\n'),
    ...models.map(
      (model) => `create ${model.config?.materialized} ${model.schema}.${model.name} as\n${codeOf(model)}`,
    ),
  ];
  return `${HEADER}\n\n${statements.join(';\n\n')};\n`;
}

function codeOf({ name, compiled_code: code }: DbtNode): string {
  if (!code) throw new Error(`dbt did not compile ${name}.`);
  return code.trim().replace(/\n\s*\n/g, '\n\n');
}
