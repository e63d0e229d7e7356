import { copyOf, type Entity, type Estate, fieldOf, type Reference, type Table } from './estate';
import type { Setting } from './setting';

const VIEWS = ['daily', 'weekly', 'summary', 'history', 'by_region', 'snapshot', 'export', 'wide', 'latest'];
const REPORTS = ['Overview', 'Trends', 'Board Pack', 'Scorecard', 'Monitor', 'Review'];
const TOOLS = ['looker', 'tableau', 'powerbi', 'superset', 'metabase'];

/** What reads a column: nothing, or a chain of tables with side branches that may end in reports or a model. */
export function consumersOf(setting: Setting, source: Reference): Estate {
  const { random, person, event } = setting;
  const depth = random.pick([0, 0, 1, 1, 2, 3, 5]);
  const branches = depth === 0 ? 0 : random.pick([0, 0, 0, 1, 3]);
  const tables: Table[] = [];
  let last = source;
  for (const [step, view] of random.sample(VIEWS, depth + branches).entries()) {
    const column = copyOf(step < depth ? last : source);
    const table = setting.table('mart', `${random.pick([person, event])}_${view}`, [column]);
    tables.push(table);
    if (step < depth) last = { table, column };
  }
  const end = random.pick(['none', 'none', 'none', 'reports', 'reports', 'model'] as const);
  if (end === 'none') return { tables, entities: [] };
  if (end === 'reports') return { tables, entities: reportsOn(setting, last) };
  const input = feature(`${person}_signals`, last.column.name, last);
  return {
    tables,
    entities: [input, ...model(`${event}_scoring`, [input], { isDeployed: random.chance(70) })],
  };
}

function reportsOn({ random, event }: Setting, shown: Reference): Entity[] {
  const tool = random.pick(TOOLS);
  const subject = event.replace(/^./, (first) => first.toUpperCase()).replace('_', ' ');
  const [board, ...titles] = random
    .sample(REPORTS, random.pick([2, 2, 3]))
    .map((kind) => `${subject} ${kind}`);
  const charts = titles.map((title, at) => ({
    urn: `urn:li:chart:(${tool},${at})`,
    aspects: { chartInfo: { title }, inputFields: { fields: [{ schemaFieldUrn: fieldOf(shown) }] } },
  }));
  const dashboard = {
    urn: `urn:li:dashboard:(${tool},1)`,
    aspects: { dashboardInfo: { title: board, charts: charts.map(({ urn }) => urn) } },
  };
  return random.chance(50) ? [...charts, dashboard] : charts;
}

export function feature(group: string, name: string, source: Reference): Entity {
  return {
    urn: `urn:li:mlFeature:(${group},${name})`,
    aspects: { mlFeatureProperties: { sources: [fieldOf(source)] } },
  };
}

/** With its deployment, if it has one. */
export function model(
  name: string,
  features: readonly Entity[],
  { isDeployed, label }: { isDeployed: boolean; label?: Reference },
): Entity[] {
  const urnOf = (type: string, id: string): string =>
    `urn:li:${type}:(urn:li:dataPlatform:mlflow,${id},PROD)`;
  const deployments = isDeployed ? [urnOf('mlModelDeployment', `${name}_api`)] : [];
  const mlModelProperties = {
    mlFeatures: features.map(({ urn }) => urn),
    deployments,
    customProperties: label && { label_column: fieldOf(label) },
  };
  return [
    { urn: urnOf('mlModel', name), aspects: { mlModelProperties } },
    ...deployments.map((urn) => ({ urn, aspects: { status: { removed: false } } })),
  ];
}
