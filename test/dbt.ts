// A shorthand for dbt's artifacts. A model names its parents as `{orders}`.

const typesIn = (columns) =>
  Object.fromEntries(
    columns.split(', ').map((column, index) => {
      const [name, type = 'INTEGER'] = column.split(':');
      return [name, { name, type, index }];
    }),
  );

/**
 * `sources` and `built` give each table's columns as `id, total:DOUBLE`. Models are built into `schema`.
 * `more` gives other parts of the manifest, such as its tests or macros.
 */
export function artifactsOf({
  sources,
  models = {},
  built = {},
  exposures = {},
  nodes = {},
  more = {},
  schema = 'prod',
  hasCatalog = true,
}) {
  const idOf = (name) => (name in sources ? `source.shop.raw.${name}` : `model.shop.${name}`);
  const byId = (entries, describe) =>
    Object.fromEntries(Object.entries(entries).map(([name, value]) => [idOf(name), describe(name, value)]));
  const model = (name, code) => ({
    ...{ resource_type: 'model', name, database: 'db', schema, original_file_path: `models/${name}.sql` },
    raw_code: code.replace(/\{(\w+)\}/g, "{{ ref('$1') }}"),
    compiled_code: code.replace(
      /\{(\w+)\}/g,
      (_, parent) => `"db"."${parent in sources ? 'raw' : schema}"."${parent}"`,
    ),
    depends_on: { nodes: [...code.matchAll(/\{(\w+)\}/g)].map(([, parent]) => idOf(parent)) },
    ...nodes[name],
  });
  const source = (name) => ({
    resource_type: 'source',
    name,
    database: 'db',
    schema: 'raw',
    original_file_path: 'models/sources.yml',
    ...nodes[name],
  });
  const metadata = (kind) => ({
    dbt_schema_version: `https://schemas.getdbt.com/dbt/${kind}.json`,
    adapter_type: 'duckdb',
    project_name: 'shop',
  });
  return {
    manifest: {
      metadata: metadata('manifest/v12'),
      ...more,
      nodes: { ...byId(models, model), ...more.nodes },
      sources: byId(sources, source),
      exposures: Object.fromEntries(
        Object.entries(exposures).map(([name, parent]) => [
          `exposure.shop.${name}`,
          { resource_type: 'exposure', name, depends_on: { nodes: [idOf(parent)] } },
        ]),
      ),
    },
    catalog: hasCatalog
      ? {
          metadata: metadata('catalog/v1'),
          nodes: byId(built, (_, columns) => ({ columns: typesIn(columns) })),
          sources: byId(sources, (_, columns) => ({ columns: typesIn(columns) })),
        }
      : undefined,
  };
}
