import { NONE } from '@/engine/base/collections';
import type { From, Name, TableFunction } from '../syntax';
import { apply, columnsIn, constant, type Term } from '../term';
import { evaluate } from './evaluate';
import { fieldsOfUnknown } from './expand-star';
import { computed, type OutputColumn } from './relation';
import type { Binding, Scope } from './scope';
import { fieldsOf } from './struct-fields';

const FIXED_COLUMNS = new Map(
  Object.entries({
    flatten: ['seq', 'key', 'path', 'index', 'value', 'this'],
    split_to_table: ['seq', 'index', 'value'],
    json_each: ['key', 'value'],
    jsonb_each: ['key', 'value'],
    json_each_text: ['key', 'value'],
    jsonb_each_text: ['key', 'value'],
    posexplode: ['pos', 'col'],
    posexplode_outer: ['pos', 'col'],
    openjson: ['key', 'value', 'type'],
    generator: [],
    numbers: ['number'],
  }),
);

const ELEMENT_NAMES = new Map(
  Object.entries({
    explode: { text: 'col' },
    explode_outer: { text: 'col' },
    string_split: { text: 'value' },
  }),
);

const YIELDS_ELEMENTS =
  /^(unnest|explode(_outer)?|generate_series|range|jsonb?_array_elements(_text)?|regexp_split_to_table|string_split|generate_subscripts|sequence)$/;

const READS_ITS_ARGUMENTS =
  /^(json_?table|xml_?table|json_tuple|jsonb?_\w+|stack|inline(_outer)?|nodes|values)$/;

/** UNNEST, FLATTEN and other functions in FROM. Their columns are computed from their arguments. */
export function bindFunction(
  { name, args, counter, alias, columnAliases = [] }: TableFunction & From,
  scope: Scope,
): Omit<Binding, 'name'> {
  const { analysis } = scope;
  const inputs = args.map((arg) => evaluate(arg, scope, 'hidden').term);
  const whole = apply(name, inputs);
  const column = (label: Name, term: Term): OutputColumn =>
    computed(analysis.spell(label), analysis.keyOf(label), term);
  const relation = (columns: OutputColumn[]): Binding['relation'] => ({
    columns,
    opaques: NONE,
    filters: NONE,
  });

  scope.noteShape('from', [whole]);
  // Among other tables, it repeats each of their rows.
  if (scope.bindings.length > 0) analysis.usePassively('JOIN', whole);
  const fixed = FIXED_COLUMNS.get(name);
  if (fixed && columnAliases.length === 0)
    return { relation: relation(fixed.map((text) => column({ text }, apply('.', [whole, constant(text)])))) };
  if (!YIELDS_ELEMENTS.test(name)) {
    // One in a schema is somebody's own, and may read any table.
    const isOpaque =
      name.includes('.') || (columnsIn(whole).length === 0 && !fixed && !READS_ITS_ARGUMENTS.test(name));
    if (isOpaque) analysis.blindSpots.add(`What ${name}() reads is unknown.`);
    const columns = columnAliases.map((label) => column(label, whole));
    return {
      relation: {
        ...relation(columns),
        opaques: columns.length > 0 ? NONE : [fieldsOfUnknown(whole, `${name}()`)],
      },
    };
  }

  // Several arrays are unnested side by side, a column each.
  const elements = name === 'unnest' ? inputs.map((input) => apply(name, [input])) : [whole];
  const [element = whole] = elements;
  if (columnAliases.length > 0) {
    const isOneEach = columnAliases.length - (counter ? 1 : 0) === elements.length;
    return {
      relation: relation(
        columnAliases.map((label, at) => column(label, (isOneEach && elements[at]) || whole)),
      ),
    };
  }
  const fields = fieldsOf(element, analysis)?.map(([text, term]) => column({ text }, term));
  const own = fields ?? [column(ELEMENT_NAMES.get(name) ?? alias ?? { text: name }, element)];
  const binding = {
    relation: relation([...own, ...(counter ? [column(counter, apply('offset', [element]))] : [])]),
    element,
  };
  // The element may be a struct whose fields the catalog does not list.
  return fields ? binding : { ...binding, hiddenFields: fieldsOfUnknown(element, `${name}()`) };
}
