// A small dbt project, and the parts of a manifest that read its columns.
import { check } from './pull-request';

const ORDERS = 'id, total, status, placed_at';
const idOf = (name) => `model.shop.${name}`;

/** A side in which `orders` selects the columns. `parts` add models, settings of nodes, and more of the manifest. */
export function shop(columns = ORDERS, ...parts) {
  const all = (key) => Object.assign({}, ...parts.map((part) => part[key]));
  const sections = [...new Set(parts.flatMap(({ more = {} }) => Object.keys(more)))];
  return {
    sources: {
      raw_orders: 'id, total:DOUBLE, status:VARCHAR, placed_at:TIMESTAMP',
      stores: 'id, region:VARCHAR',
    },
    models: { orders: `select ${columns} from {raw_orders}`, ...all('models') },
    nodes: all('nodes'),
    more: Object.fromEntries(
      sections.map((section) => [section, Object.assign({}, ...parts.map(({ more }) => more?.[section]))]),
    ),
  };
}

export const without = (column) =>
  ORDERS.split(', ')
    .filter((name) => name !== column)
    .join(', ');

export const having = (column, expression) => ORDERS.replace(column, expression);

export const set = (config, more = {}, model = 'orders') => ({ nodes: { [model]: { config, ...more } } });

/** A model whose Jinja was compiled to `sql`. Both name `orders` as `{orders}`. */
export const templated = (name, code, sql, more = {}) => ({
  models: { [name]: sql },
  nodes: { [name]: { raw_code: code.replaceAll('{orders}', "{{ ref('orders') }}"), ...more } },
});

export const macro = (name, code) => ({
  more: {
    macros: {
      [`macro.shop.${name}`]: {
        name,
        package_name: 'shop',
        original_file_path: 'macros/m.sql',
        macro_sql: code,
      },
    },
  },
});

const declare = (section, type, name, parents, rest) => ({
  more: {
    [section]: {
      [`${type}.shop.${name}`]: {
        ...{ name, resource_type: type, original_file_path: 'models/shop.yml' },
        ...{ depends_on: { nodes: parents.map((on) => (on.includes('.') ? on : idOf(on))) }, ...rest },
      },
    },
  },
});

export const genericTest = (name, kwargs, { config, parents = ['orders'], sql } = {}) =>
  declare('nodes', 'test', `${name}_test`, parents, {
    ...{ test_metadata: { name, kwargs }, attached_node: idOf(parents.at(-1)), config },
    compiled_code: sql?.replace('{orders}', 'orders'),
  });

export const singularTest = (sql, type = 'test') =>
  declare('nodes', type, 'singular', ['orders'], {
    original_file_path: 'tests/singular.sql',
    raw_code: sql.replace(/\{(\w+)\}/g, "{{ ref('$1') }}"),
  });

export const unitTest = (model, given, rows) =>
  declare('unit_tests', 'unit_test', 'unit', [model], { given, expect: { rows } });

export const semanticModel = (parts) =>
  declare('semantic_models', 'semantic_model', 'sales', ['orders'], parts);

export const metric = (name, rest) => declare('metrics', 'metric', name, ['semantic_model.shop.sales'], rest);

export const savedQuery = (name, metrics, groups) =>
  declare(
    'saved_queries',
    'saved_query',
    name,
    metrics.map((each) => `metric.shop.${each}`),
    {
      query_params: { group_by: groups },
    },
  );

export const contract = (model, columns, more = {}) =>
  set(
    { materialized: 'table', contract: { enforced: true } },
    {
      columns: Object.fromEntries(
        columns.split(', ').map((column) => {
          const [name, type] = column.split(':');
          return [name, { name, data_type: type }];
        }),
      ),
      ...more,
    },
    model,
  );

/** The verdict, and then each place that counts: a site by its kind, and a model by its name. */
export function answerOf(base, head) {
  const { verdict, affected, assets } = check(base, head);
  const nameOf = ({ asset, column }) =>
    [assets.find(({ urn }) => urn === asset).name, column].filter(Boolean).join('.');
  return [verdict, ...affected.map((place) => `${place.site?.kind ?? nameOf(place)} ${place.effect}`)];
}
