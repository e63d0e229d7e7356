import { wordSet } from '@/engine/util/words';
import type { Name } from '../syntax';
import { apply, constant } from '../term';
import { DATE_PARTS } from '../words';
import type { Analysis } from './analysis';
import { computed, findAnyCase, findColumn, type Mystery, type OutputColumn } from './relation';
import type { Binding, Scope } from './scope';
import { structOf } from './struct-fields';

/** Whether a select's own aliases are visible, and whether they hide columns of the same name. */
export type AliasRule = 'hidden' | 'after-columns' | 'first';

/** Words that parse as columns and are none. */
const PSEUDO_COLUMNS = wordSet(`
  current_date current_time current_timestamp current_user current_role current_schema localtime localtimestamp
  session_user sysdate user rownum rowid level ctid default _table_suffix _partitiontime _partitiondate _file_name _metadata
  _dbt_max_partition`);

export interface Found {
  column: OutputColumn;
  /** The part of the name that meant the column. What follows it are struct fields. */
  at: number;
}

/** Finds what a possibly qualified name means. With `isSure`, only what is certainly there. */
export function findName(
  parts: readonly Name[],
  scope: Scope,
  rule: AliasRule,
  isSure = false,
): Found | undefined {
  const [first] = parts;
  if (!first) return undefined;
  const key = scope.analysis.keyOf(first);
  let guess: (() => Found | undefined) | undefined;

  for (const level of scope.outwards()) {
    const qualified = findQualified(parts, level);
    if (qualified && (qualified.isSure || !findAnyCase(level.columns, key))) return qualified.found();
    const alias = level === scope && rule !== 'hidden' ? level.aliases.get(key) : undefined;
    const column =
      (rule === 'first' ? alias : undefined) ??
      findColumn(level.columns, key, 'exact') ??
      findColumn(level.columns, key, 'loose') ??
      alias ??
      wholeRow(level.findBinding([first]), level);
    if (column) return { column, at: 0 };
    const mysteries = mysteriesOf(level);
    if (mysteries.length > 0) guess ??= () => foundAt(0, askMysteries(mysteries, first, scope.analysis));
  }
  if (isSure) return undefined;

  const word = first.isQuoted ? '' : first.text.toLowerCase();
  const implicit =
    scope.analysis.readTemporary([`@${word.replace(/^[@$:]/, '')}`])?.columns[0] ??
    columnOfValues(word, scope);
  if (implicit) return { column: implicit, at: 0 };
  if (PSEUDO_COLUMNS.has(word) || /^[@$:]|^metadata\$/.test(word) || (DATE_PARTS.has(word) && !guess)) {
    return foundAt(
      parts.length - 1,
      computed(null, null, word.startsWith('current_') ? apply(word, []) : constant(word)),
    );
  }
  return guess ? guess() : foundAt(0, blame(scope.bindings, parts, scope.analysis));
}

/** The fields of an unnested struct may be named bare. Beside an unknown table, that is likely only with no alias to use. */
function mysteriesOf({ mysteries, bindings, analysis }: Scope): readonly Mystery[] {
  const isBare = ({ name }: Binding): boolean => analysis.rules.hasValueTables && name[0] === 'unnest';
  const unnested = mysteries.length > 0 ? bindings.filter(isBare) : bindings;
  return [...mysteries, ...unnested.flatMap(({ hiddenFields }) => hiddenFields ?? [])];
}

/** Warehouses call the columns of VALUES `column1` or `col1`, and DuckDB starts at `col0`. */
function columnOfValues(word: string, { bindings, analysis }: Scope): OutputColumn | undefined {
  const number = /^col(?:umn)?(\d+)$/.exec(word)?.[1];
  if (number === undefined) return undefined;
  const at = Number(number) - analysis.rules.firstValuesColumn;
  return bindings.map(({ relation }) => relation.columns[at]).find((column) => column?.name === null);
}

function findQualified(
  parts: readonly Name[],
  scope: Scope,
): { isSure: boolean; found(): Found | undefined } | undefined {
  const { analysis } = scope;
  for (let at = parts.length - 1; at >= 1; at--) {
    const binding = scope.findBinding(parts.slice(0, at));
    const name = parts[at];
    if (!binding || !name) continue;
    const column = findAnyCase(binding.relation.columns, analysis.keyOf(name));
    if (column) return { isSure: true, found: () => ({ column, at }) };
    const { element, relation } = binding;
    if (element)
      return { isSure: true, found: () => ({ column: computed(null, null, element), at: at - 1 }) };
    const guess = (): OutputColumn | undefined =>
      relation.mysteries.length > 0
        ? askMysteries(relation.mysteries, name, analysis)
        : blame([binding], [name], analysis);
    return { isSure: false, found: () => foundAt(at, guess()) };
  }
  return undefined;
}

/** A name can be placed only when a single source of unknown columns could hold it. */
export function askMysteries(
  mysteries: readonly Mystery[],
  name: Name,
  analysis: Analysis,
): OutputColumn | undefined {
  const answers = [...new Set(mysteries)].flatMap(
    (mystery) => mystery.columnNamed(analysis.spell(name), analysis.keyOf(name)) ?? [],
  );
  const terms = new Set(answers.map(({ term }) => term));
  if (terms.size === 1) return answers[0];
  const places = [...new Set(mysteries.map(({ what }) => what))].join(' or ');
  analysis.blindSpots.add(`The column ${name.text} could come from ${places}, whose columns are unknown.`);
  return undefined;
}

/** A name that nothing has: if only one table could have had it, it is that table's missing column. */
function blame(
  bindings: readonly Binding[],
  parts: readonly Name[],
  analysis: Analysis,
): OutputColumn | undefined {
  const tables = new Set(
    bindings.flatMap(({ table, relation }) => table ?? starredTablesOf(relation.columns)),
  );
  const [table] = tables;
  const [name] = parts;
  if (table && name && tables.size === 1 && parts.length === 1)
    return analysis.columnOf(table, analysis.spell(name));
  analysis.blindSpots.add(
    `The column ${parts.map(({ text }) => text).join('.')} is in none of the tables that are read.`,
  );
  return undefined;
}

function starredTablesOf(columns: readonly OutputColumn[]): NonNullable<Binding['table']>[] {
  return columns.flatMap(({ starred }) => starred.map(({ table }) => table));
}

/** A table's name used as a value, as in `to_json(t)`. */
function wholeRow(binding: Binding | undefined, scope: Scope): OutputColumn | undefined {
  if (!binding) return undefined;
  if (binding.element) return computed(null, null, binding.element);
  const { analysis, mysteries } = scope;
  // Beside unknown columns, a name that is also a table's is more likely one of them. BigQuery takes the table.
  if (mysteries.length > 0 && !analysis.rules.hasValueTables) return undefined;
  if (binding.relation.mysteries.length > 0) {
    analysis.noteStarOver(binding.relation.mysteries);
    return computed(null, null, constant('?'));
  }
  return computed(null, null, structOf(binding.relation.columns));
}

function foundAt(at: number, column: OutputColumn | undefined): Found | undefined {
  return column && { column, at };
}
