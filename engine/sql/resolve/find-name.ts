import { NONE } from '@/engine/base/collections';
import { wordSet } from '@/engine/base/words';
import type { Name } from '../syntax';
import { apply, constant, sourcesOf } from '../term';
import { answersOf, askMysteries, doubtOuter, mysteriesOf, settleAmong } from './guess-name';
import { noteMissing, noteRivals } from './name-facts';
import { computed, findAnyCase, type OutputColumn, type Relation } from './relation';
import type { Binding, Scope } from './scope';
import { structOf } from './struct-fields';

/** Whether a select's own aliases are visible, and whether they hide columns of the same name. */
export type AliasRule = 'hidden' | 'after-columns' | 'first';

/** Words that parse as columns and are none, in any dialect. */
const PSEUDO_COLUMNS = wordSet(`
  current_date current_time current_timestamp current_user current_role current_schema current_catalog localtime
  localtimestamp session_user default`);
const HIERARCHY_COLUMNS = wordSet('level connect_by_isleaf connect_by_iscycle');
const PARAMETER = /^[@$:]|^metadata\$/;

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
  const first = parts[0];
  if (!first) return undefined;
  const { analysis } = scope;
  const key = analysis.keyOf(first);
  const passed: Scope[] = [];
  /** The scopes so far that may have it, for all that is known. */
  const unsure: Scope[] = [];
  const guesses = (levels: readonly Scope[]): OutputColumn[] =>
    parts.length > 1
      ? []
      : levels.flatMap(({ opaques }) => answersOf(opaques, first, analysis)).filter(isOfTable);
  let isWalledOff = false;

  for (let level: Scope | null = scope; level; level = level.outer) {
    const isSkipped = isWalledOff && parts.length === 1 && unsure.length > 0;
    isWalledOff = level.role === 'wall';
    if (isSkipped) continue;
    const qualified = findQualified(parts, level);
    if (qualified && (qualified.isSure || !findAnyCase(level.columns, key))) return qualified.found();
    const alias = level === scope && rule !== 'hidden' ? level.aliases.get(key) : undefined;
    if (alias && rule === 'first') return { column: alias, at: 0 };
    const own = findFlattened(parts, level.columns, level) ?? foundAt(0, findAnyCase(level.columns, key));
    if (own) {
      noteRivals(
        first,
        own.column,
        level.columns,
        passed.map(({ columns }) => columns),
        level,
      );
      return unsure.length > 0
        ? foundAt(own.at, settleAmong([...guesses(unsure), own.column], first, analysis))
        : own;
    }
    if (alias && isAliasMeant(first, alias, level)) return { column: alias, at: 0 };
    const row = wholeRow(level.findBinding([first]), level);
    if (row) return { column: row, at: 0 };
    if (level.columns.length > 0) passed.push(level);
    if (mysteriesOf(level).length > 0) unsure.push(level);
  }

  const variable = analysis.readVariable(first);
  if (variable) return { column: variable, at: 0 };
  if (isSure) return undefined;
  const implicit = findImplicit(parts, scope);
  if (implicit) return implicit;
  const [nearest] = unsure;
  if (!nearest) return foundAt(0, blame(parts, passed, scope));
  const guess = askMysteries(mysteriesOf(nearest), first, analysis);
  const outer = guesses(unsure.slice(1));
  // A subquery hardly ever selects only what the query around it has, but often filters by it.
  if (scope.isListing) doubtOuter(outer, first, analysis);
  return foundAt(0, guess && (scope.isListing ? guess : settleAmong([guess, ...outer], first, analysis)));
}

const isOfTable = ({ starred }: OutputColumn): boolean => starred.length > 0;

/** A column wins over an alias. Where the columns are unknown, `trim(a) as a` shows that there is one. */
function isAliasMeant(name: Name, alias: OutputColumn, scope: Scope): boolean {
  const { analysis, columns, opaques } = scope;
  const answers = answersOf(opaques, name, analysis).flatMap(({ starred }) => starred);
  if (opaques.length === 1 && answers.some((column) => sourcesOf(alias.term).has(column))) return false;
  const reason = `It names ${name.text}, which was taken for an alias since its table has no schema.`;
  for (const { table } of answers) analysis.doubts.push({ table, name: name.text, reason, guess: name.span });
  noteRivals(name, alias, NONE, [columns], scope);
  return true;
}

/** Names that no table supplies: parameters, pseudo-columns, a sequence's values and the columns of VALUES. */
function findImplicit(parts: readonly Name[], scope: Scope): Found | undefined {
  const { rules } = scope.analysis;
  const [first] = parts;
  const word = first && (!first.isQuoted || first.text.startsWith('$')) ? first.text.toLowerCase() : '';
  const isPseudo =
    PSEUDO_COLUMNS.has(word) ||
    rules.pseudoColumns.includes(word) ||
    PARAMETER.test(word) ||
    (scope.role === 'hierarchy' && HIERARCHY_COLUMNS.has(word)) ||
    (parts.length > 1 && /^(next|curr)val$/i.test(parts.at(-1)?.text ?? ''));
  if (isPseudo)
    return {
      at: parts.length - 1,
      column: computed(null, null, word.startsWith('current_') ? apply(word, []) : constant(word)),
    };
  return foundAt(0, columnOfValues(word, scope.bindings, scope));
}

function columnOfValues(
  word: string,
  bindings: readonly Binding[],
  { analysis }: Scope,
): OutputColumn | undefined {
  const number = /^col(?:umn)?(\d+)$/i.exec(word)?.[1];
  if (number === undefined) return undefined;
  const at = Number(number) - analysis.rules.firstValuesColumn;
  return bindings.map(({ relation }) => relation.columns[at]).find((column) => column?.name === null);
}

/** A column with a dot in its name, as ClickHouse stores the fields of a Nested one. */
function findFlattened(
  parts: readonly Name[],
  columns: readonly OutputColumn[],
  { analysis }: Scope,
): Found | undefined {
  if (parts.length < 2) return undefined;
  return foundAt(parts.length - 1, findAnyCase(columns, parts.map((part) => analysis.keyOf(part)).join('.')));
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
    const { element, relation } = binding;
    const flattened = findFlattened(parts.slice(at), relation.columns, scope);
    if (flattened) return { isSure: true, found: () => ({ ...flattened, at: at + flattened.at }) };
    const column = findAnyCase(relation.columns, analysis.keyOf(name));
    if (column && !binding.table) noteRivals(name, column, relation.columns, NONE, scope);
    if (column) return { isSure: true, found: () => ({ column, at }) };
    if (element)
      return { isSure: true, found: () => ({ column: computed(null, null, element), at: at - 1 }) };
    const guess = (): OutputColumn | undefined =>
      relation.opaques.length > 0
        ? askMysteries(relation.opaques, name, analysis)
        : (columnOfValues(name.text, [binding], scope) ??
          findImplicit([name], scope)?.column ??
          blame([name], [relation], scope));
    return { isSure: false, found: () => foundAt(at, guess()) };
  }
  return undefined;
}

/** A name that nothing has. */
function blame(
  parts: readonly Name[],
  relations: readonly Relation[],
  { analysis }: Scope,
): OutputColumn | undefined {
  const [name] = parts;
  const column = name && noteMissing(name, relations, analysis);
  if (column && parts.length === 1) return column;
  analysis.blindSpots.add(
    `The column ${parts.map(({ text }) => text).join('.')} is in none of the tables that are read.`,
  );
  return undefined;
}

/** A table's name used as a value, as in `to_json(t)`. */
function wholeRow(binding: Binding | undefined, scope: Scope): OutputColumn | undefined {
  if (!binding) return undefined;
  if (binding.element) return computed(null, null, binding.element);
  const { analysis, opaques } = scope;
  // Beside unknown columns, a name that is also a table's is more likely one of them, unless it is an alias.
  if (opaques.length > 0 && !analysis.rules.hasValueTables && !binding.isAlias) return undefined;
  if (binding.relation.opaques.length > 0) {
    analysis.noteStarOver(binding.relation.opaques);
    return computed(null, null, constant('?'));
  }
  analysis.noteStarInto('value', binding.relation.columns);
  return computed(null, null, structOf(binding.relation.columns));
}

function foundAt(at: number, column: OutputColumn | undefined): Found | undefined {
  return column && { column, at };
}
