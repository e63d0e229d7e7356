import type { StandIn } from './plan';

export const STAND_IN_MACRO = 'lineament_declared_source';

export interface StandInFiles {
  /** The view's name as a model. */
  name: string;
  model: string;
  macros: string;
}

/**
 * A view of a source with the change applied, and a `source()` that yields it in the source's place.
 * The view is built by a run of its own, since dbt tests a source before it builds anything that reads it.
 */
export function standInFiles(
  { source, table, column, item }: StandIn,
  hasOwnSourceMacro: boolean,
): StandInFiles {
  const name = `lineament_stand_in__${table.toLowerCase().replace(/\W+/g, '_')}`.slice(0, 50);
  const [sourceName, tableName, viewName] = [source, table, name].map((text) => JSON.stringify(text));
  const model = `{{ config(materialized='view', enabled=true, contract={'enforced': false}) }}
{%- set real = source(${sourceName}, ${tableName}) %}
{%- set items = [] %}
{%- for name in (get_columns_in_query('select * from ' ~ real) if execute else []) %}
  {%- if name | lower != ${JSON.stringify(column.toLowerCase())} %}{% do items.append(adapter.quote(name)) %}
  ${item === null ? '' : `{%- else %}{% do items.append(${JSON.stringify(item)}) %}`}
  {%- endif %}
{%- endfor %}
select {{ items | join(', ') }} from {{ real }}
`;
  const macros = `{% macro source(source_name, table_name) %}
  {% set real = ${hasOwnSourceMacro ? STAND_IN_MACRO : 'builtins.source'}(source_name, table_name, *varargs, **kwargs) %}
  {% if not execute or source_name != ${sourceName} or table_name != ${tableName}
    or model.name == ${viewName} or model.resource_type == 'operation' %}
    {{ return(real) }}
  {% endif %}
  {% set view = graph.nodes.values() | selectattr('name', 'equalto', ${viewName}) | first %}
  {{ return(adapter.get_relation(view.database, view.schema, view.alias)
    or exceptions.raise_compiler_error('The view that stands in for the source was not found.')) }}
{% endmacro %}
`;
  return { name, model, macros };
}
