import type { Draft } from '../draft';
import type { Plan } from '../plan';
import { conditionOn } from '../tables';

function writeTimeSpine(draft: Draft): void {
  draft.model({ name: 'calendar' }, "select date '2025-01-01' as date_day");
  Object.assign(draft.entry('models', 'calendar'), {
    time_spine: { standard_granularity_column: 'date_day' },
    columns: [{ name: 'date_day', granularity: 'day' }],
  });
}

/** dbt never runs what a semantic model says, so this also writes the queries that its metrics stand for. */
export function semanticLayer(plan: Plan): void {
  const table = plan.table(({ isEphemeral, isSeed }) => !isEphemeral && !isSeed);
  const [name, entity] = [plan.newName('sem'), plan.newName('entity')];
  const [summed, tested] = [plan.columnOf(table, 'integer', 'decimal(10,2)'), plan.column(table)];
  const grouped = plan.random.sample(table.others, 2);
  const [filtered, saved] = [plan.random.pick(grouped), plan.random.pick(grouped)];
  const hasExpr = plan.random.chance(40);
  plan.write((draft) => {
    writeTimeSpine(draft);
    const [key, time] = [draft.name(table.key, 'entity'), draft.name(table.time, 'time dimension')];
    // With no `expr`, a dimension is named after its column, so metrics and saved queries must follow a rename.
    const dimensions = grouped.flatMap((column) =>
      draft
        .names(column, 'dimension')
        .map((own) => (hasExpr ? { name: `by_${column.name}`, expr: own } : { name: own, expr: undefined })),
    );
    const dimensionsFor = (column: typeof filtered, place: string): string[] => {
      if (!hasExpr) return draft.names(column, place);
      return draft.follow(column, place, ['drop']) ? [] : [`by_${column.name}`];
    };
    const measures = [
      { name: `${name}_rows`, expr: '1' },
      ...draft.values(summed, 'measure').map((expr) => ({ name: `${name}_total`, expr })),
      ...draft.values(tested, 'measure').map((value) => ({
        name: `${name}_valid`,
        expr: `case when ${conditionOn(tested, value)} then 1 else 0 end`,
      })),
    ];
    Object.assign(draft.entry('semantic_models', name), {
      model: table.ref,
      defaults: { agg_time_dimension: 'happened' },
      entities: [{ name: entity, type: 'primary', expr: key }],
      dimensions: [
        { name: 'happened', type: 'time', expr: time, type_params: { time_granularity: 'day' } },
        ...dimensions.map((dimension) => ({ ...dimension, type: 'categorical' })),
      ],
      measures: measures.map((measure) => ({ ...measure, agg: 'sum' })),
    });

    const [filter] = dimensionsFor(filtered, 'filter of a metric');
    const groups = dimensionsFor(saved, 'saved query');
    for (const measure of measures)
      Object.assign(draft.entry('metrics', measure.name), {
        ...{ label: measure.name, type: 'simple', type_params: { measure: measure.name } },
        filter:
          filter && measure.expr === '1' ? `{{ Dimension('${entity}__${filter}') }} is not null` : undefined,
      });
    draft.entry('saved_queries', `${name}_report`).query_params = {
      metrics: [`${name}_rows`],
      group_by: groups.map((group) => `Dimension('${entity}__${group}')`),
    };

    const elements = [
      `${key} as _entity`,
      `date_trunc('day', ${time}) as _day`,
      ...dimensions.map(({ name: own, expr = own }) => `${expr} as _${own}`),
      ...measures.map(({ name: own, expr }) => `${expr} as _${own}`),
    ];
    const outputs = [
      ...groups.map((group) => `_${group}`),
      ...measures.map((measure) => `sum(_${measure.name})`),
    ];
    draft.queries.push(
      `select ${outputs} from (select ${elements} from main.${table.name}) where ${filter ? `_${filter} is not null` : true} group by all`,
    );
  });
}
