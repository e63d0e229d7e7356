import { groupBy, isRecord, unique } from '@/engine/base/collections';
import { walk } from '@/engine/catalog/graph/walk';
import type { GraphNode, NodeGraph } from '../node-graph';
import type { Metric, SemanticModel } from '../project-manifest';
import type { Site } from '../site';
import { pathOf, readingOf, type SiteFinder } from './build-site';
import { columnWordsOf, stringsIn, wordsIn } from './words';

const NOUNS = { entities: 'entity', dimensions: 'dimension', measures: 'measure' } as const;

/** An entity, dimension or measure. */
interface Element {
  list: keyof typeof NOUNS;
  name: string;
  expression: string;
  /** It is only counted or grouped by. */
  takesAnyType: boolean;
  /** The dimension that a measure is aggregated over. */
  time: string | null | undefined;
  id: string;
  model: SemanticModel;
  table: GraphNode;
}

/** dbt runs none of these, so a build passes and the next query fails. */
export const findSemanticSites: SiteFinder = (graph) => {
  const { semantic_models: models, metrics, saved_queries: queries } = graph.manifest;
  const elements = Object.entries(models ?? {}).flatMap(([id, model]) => elementsOf(id, model, graph));
  const byName = groupBy(elements, ({ name }) => name.toLowerCase());
  const users = new Map(Object.entries({ ...metrics, ...queries }));

  const userSites = [...users].flatMap(([id, user]) => {
    const kind = id.startsWith('saved_query.') ? 'saved-query' : 'metric';
    const site = {
      ...({
        kind,
        node: id,
        title: `the ${kind.replace('-', ' ')} ${user.name}`,
        file: pathOf(user),
      } as const),
      yamlPath: [kind === 'metric' ? 'metrics' : 'saved_queries', user.name],
    };
    const parts = [
      ...walk([user], (next) => (next.depends_on?.nodes ?? []).flatMap((on) => users.get(on) ?? [])).keys(),
    ];
    const used = unique(parts.flatMap((part) => elementsUsedBy(part, byName, parts)));
    const words = parts
      .flatMap(filtersOf)
      .map((filter) => columnWordsOf(filter.replace(/\{\{.*?\}\}/gs, '')));
    return [
      ...[...groupBy(used, ({ table }) => table)].map(([table, some]): Site => {
        const reading = readingOf(table, unique(some.map(({ expression }) => expression)));
        // Whatever minds a type is named as a part of its semantic model.
        return {
          ...site,
          id: `${id} ${table.id}`,
          ...reading,
          takesAnyType: true,
          lacks: pathsIn(user).filter((path) => !isKnown(path, byName)),
          words: words.join(' ').trim() || undefined,
        };
      }),
      ...graph.parentsOf(user).map((table) => ({ ...site, id, ...readingOf(table, oldExpressionsOf(user)) })),
    ];
  });
  return [...elements.map(siteOf), ...userSites];
};

function elementsOf(id: string, model: SemanticModel, graph: NodeGraph): Element[] {
  const [table] = graph.parentsOf(model);
  if (!table) return [];
  return (['entities', 'dimensions', 'measures'] as const).flatMap((list) =>
    (model[list] ?? []).map(({ name, expr, agg_time_dimension: time, agg, type }) => ({
      takesAnyType: type === 'categorical' || agg === 'count' || agg === 'count_distinct',
      ...{ list, name, expression: String(expr ?? name), id, model, table },
      time: list === 'measures' ? (time ?? model.defaults?.agg_time_dimension) : null,
    })),
  );
}

function siteOf({ list, name, expression, takesAnyType, id, model, table }: Element): Site {
  return {
    ...{ id: `${id} ${list} ${name}`, kind: 'semantic-model', node: id, file: pathOf(model) },
    title: `the ${NOUNS[list]} ${name} of the semantic model ${model.name}`,
    yamlPath: ['semantic_models', model.name, list, name],
    ...readingOf(table, [expression]),
    takesAnyType,
  };
}

/** Its measures with their time dimensions, and what it filters or groups by, as in `Dimension('order__status')`. */
function elementsUsedBy(user: Metric, byName: Map<string, Element[]>, related: readonly Metric[]): Element[] {
  const named = (name: unknown): Element[] => byName.get(String(name).toLowerCase()) ?? [];
  const { input_measures: inputs, measure } = isRecord(user.type_params) ? user.type_params : {};
  const measures = [inputs, measure]
    .flat()
    .flatMap((input) => (isRecord(input) ? named(input.name) : []))
    .filter(({ list }) => list === 'measures');
  const times = measures.flatMap(({ time, model }) => named(time).filter((other) => other.model === model));

  const homes = related.flatMap((part) => part.depends_on?.nodes ?? []);
  const grouped = pathsIn(user).flatMap((path) => {
    const [name, ...links] = path.split('__').reverse();
    const entities = links.flatMap(named).filter(({ list }) => list === 'entities');
    const found = named(name).filter(({ list, id, model }) => {
      const isLinked = named(links[0]).some((entity) => entity.model === model);
      return list !== 'measures' && (isLinked || homes.includes(id));
    });
    // The entities matter only for a join, to a dimension of another model.
    const joined = found.filter(({ id }) => !homes.includes(id)).map(({ id }) => id);
    const keys = entities.filter(({ id }) => joined.length > 0 && [...joined, ...homes].includes(id));
    return [...found, ...keys];
  });
  return [...measures, ...times, ...grouped];
}

/** `order__status` is a dimension or an entity of a model that has the entity before it. A grain may follow. */
function isKnown(path: string, byName: Map<string, Element[]>): boolean {
  const steps = path.split('__').map((name) => byName.get(name.toLowerCase()) ?? []);
  const isLinked = ({ model }: Element, links: Element[] = []): boolean =>
    links.length === 0 || links.some((link) => link.model === model);
  return (
    path.startsWith('metric_time') ||
    steps.some((found, at) =>
      found.some(
        (element) =>
          (element.list === 'dimensions' || at === steps.length - 1) && isLinked(element, steps[at - 1]),
      ),
    )
  );
}

function pathsIn({ filter, type_params, query_params }: Metric): string[] {
  const calls = stringsIn([filter, type_params, query_params]).join(' ');
  return [...calls.matchAll(/\b(?:Dimension|TimeDimension|Entity)\(\s*['"](\w+)/g)].map(
    ([, path = '']) => path,
  );
}

function filtersOf({ filter, type_params, query_params }: Metric): string[] {
  const values = [filter, type_params, query_params];
  for (const next of values) if (typeof next === 'object' && next) values.push(...Object.values(next));
  return values.flatMap((value) => (isRecord(value) ? stringsIn(value.where_sql_template) : []));
}

/** Before dbt 1.6, a metric read a model directly. */
function oldExpressionsOf({ expression, sql, timestamp, dimensions, filters }: Metric): string[] {
  const fields = [filters].flat().map((filter) => (isRecord(filter) ? filter.field : null));
  return stringsIn([expression ?? sql, timestamp, dimensions, fields]).filter(
    (text) => wordsIn(text).length > 0,
  );
}
