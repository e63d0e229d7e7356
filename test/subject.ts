import { resolveColumn, resolveTable } from '@/engine/change/resolve-column';
import { parsePolicy } from '@/engine/policy/policy';
import { planSubject } from '@/engine/subject/plan';
import { field, short, table } from './records';
import { catalogWithSql, view } from './sql';

/** `column>table.column` is a foreign key, and a `*` marks the primary key. */
export function source(name, columns, platform = 'postgres') {
  const full = `${platform}:db.s.${name}`;
  const parts = columns.split(', ').map((text) => text.split('>'));
  const [status, schema, ...rest] = table(
    full,
    parts.map(([column]) => column.replace('*', '')),
  );
  const nameOf = (text) => text.replace(/\*|:.*/g, '');
  Object.assign(schema.aspect.json, {
    primaryKeys: parts.filter(([column]) => column.includes('*')).map(([column]) => nameOf(column)),
    foreignKeys: parts
      .filter(([, to]) => to)
      .map(([column, to]) => ({
        sourceFields: [field(`${full}/${nameOf(column)}`)],
        foreignFields: [field(`${platform}:db.s.${to.replace('.', '/')}`)],
      })),
  });
  return [status, schema, ...rest];
}
export const built = (name, sql, materialization = 'table', platform = 'postgres') =>
  view(`${platform}:db.s.${name}`, null, sql, {
    datasetProperties: { customProperties: { materialization } },
  });
export const nameOf = (asset) => short(asset).replace(/^(postgres:)?db\.s\./, '');

export const CUSTOMERS = source('customers', 'id*:number, email, phone, full_name, zip_code');
export const ORDERS = source('orders', 'id*:number, customer_id:number>customers.id, total:number');

export function planOf(records, start = 'customers.id', policy = {}) {
  const catalog = catalogWithSql(records);
  const at = start.lastIndexOf('.');
  const column = resolveColumn(resolveTable(catalog, start.slice(0, at)), start.slice(at + 1));
  const plan = planSubject(catalog, parsePolicy(policy, 'The policy'), column);
  const of = (name) => plan.tables.find(({ asset }) => nameOf(asset) === name);
  return {
    ...{ plan, of },
    order: plan.tables.map(({ asset }) => nameOf(asset)),
    left: Object.fromEntries(plan.unreachable.map(({ asset, obstacle }) => [nameOf(asset), obstacle])),
    where: (name) =>
      of(name)
        .select.replace(/\s+/g, ' ')
        .replace(/^.*? WHERE |"db"\."s"\.|"/g, ''),
  };
}

/** What `dbt_utils.generate_surrogate_key` compiles to. */
export const surrogateKey = (...columns) =>
  `md5(cast(${columns.map((name) => `coalesce(cast(${name} as TEXT), '_dbt_utils_surrogate_key_null_')`).join(" || '-' || ")} as TEXT))`;
