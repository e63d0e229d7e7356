import {
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type Scalar,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { wordSet } from '@/engine/base/words';
import { applySplices, isSameName, lineNumberAt, type Splice, wordPattern } from '@/engine/sql/splice';
import type { Span } from '@/engine/sql/syntax';
import { is, isName, tokenize } from '@/engine/sql/tokens';
import { renameInHeader } from '../edit-seed';
import type { FixableChange } from '../plan';
import type { ProjectNode } from '../project';
import { HOLDS_HOOK, HOLDS_SQL, NAMES_COLUMNS } from '../setting-keys';
import { renameInExpression } from '../sql/rename-reads';
import type { Speller } from '../sql/spelling';
import { editHooks } from './edit-hooks';
import { editSemanticModel } from './edit-semantic-model';
import { entriesOf, pointersTo } from './entries';
import {
  addUnder,
  childOf,
  parseProperties,
  removeMember,
  replaceScalar,
  rewriteScalar,
  spanOf,
  textOf,
} from './nodes';

export interface ColumnChange {
  node: ProjectNode;
  column: string;
  change: FixableChange;
}

export interface YamlResult {
  text: string;
  /** The lines that name the column, and could not be edited. */
  stuck: number[];
  /** What was edited or is stuck, and the hooks that are neither and may name it, in the text as it was. */
  seen: Span[];
  unclear: Span[];
}

/** Under these keys a name is prose, a value or a label, and no column. */
const INERT = wordSet('description meta tags values label alias schema database identifier docs');
/** These name columns of the table that their map points to. */
const OF_THE_OTHER = wordSet('field to_columns to_condition compare_columns compare_row_condition');
/** Maps that are keyed by column. */
const BY_COLUMN = wordSet('column_types rows');

type Parent = { collection: YAMLMap | YAMLSeq; index: number };

/** Carries one column's change into a YAML file: its own entry, its tests and its contract, and whatever points at it. */
export function editYaml(
  text: string,
  { node, column, change }: ColumnChange,
  speller: Speller,
  parse: (text: string) => Document = parseProperties,
): YamlResult {
  const mention = wordPattern(column);
  if (!mention.test(text)) return { text, stuck: [], seen: [], unclear: [] };
  const document = parse(text);
  if (document.errors.length > 0) {
    const stuck = text.includes(node.name) ? [lineNumberAt(text, text.search(mention))] : [];
    return { text, stuck, seen: [], unclear: [] };
  }

  const splices: Splice[] = [];
  const unedited: Span[] = [];
  const giveUp = (at: unknown): void => void unedited.push(spanOf(at));
  const isColumn = (value: unknown): value is Scalar =>
    isSameName((textOf(value) ?? '').replace(/^["`](.*)["`]$/, '$1'), column);

  /** Removes a member, and with it a list or a map that it would leave empty. */
  const remove = (parents: Parent[]): void => {
    const parent = parents.findLast(({ collection }) => collection.items.length > 1);
    if (parent) splices.push(removeMember(text, parent.collection, parent.index));
    else giveUp(parents.at(-1)?.collection);
  };
  const set = (scalar: Scalar, value: string, parents: Parent[]): void => {
    splices.push(
      replaceScalar(
        scalar,
        value,
        parents.some(({ collection }) => collection.flow),
      ),
    );
  };
  /** The column's own entry in `columns`, or its key in a map. `type` is where its type is stated. */
  const editDeclaration = (name: Scalar, type: unknown, parents: Parent[]): void => {
    if (change.kind === 'drop') remove(parents);
    else if (change.kind === 'rename')
      set(name, /^["`]/.test(String(name.value)) ? speller.newName(change.to) : change.to, parents);
    else if (isScalar(type)) set(type, change.to, parents);
  };

  function editScalar(scalar: Scalar, key: string, parents: Parent[]): void {
    const value = textOf(scalar) ?? '';
    if (change.kind === 'retype' || key === 'name' || !mention.test(value)) return;
    const isSql = HOLDS_SQL.has(key) && !/\bselect\b|\{[{%]/i.test(value);
    const tokens = tokenize(value, speller.dialect.grammar);
    if (isSql && !tokens.some((token, at) => isName(token, column) && !is(tokens[at + 1], '(', '.'))) return;
    // A unit test's rows, as CSV.
    const isCsv = key === 'rows' && !/\bselect\b/i.test(value);
    const isEditable = isSql || isCsv || (NAMES_COLUMNS.has(key) && isColumn(scalar));
    const rename = (to: string, written: string): string | null =>
      isCsv ? renameInHeader(written, column, to) : renameInExpression(written, { column, to, speller });
    const isInFlow = parents.some(({ collection }) => collection.flow);
    const splice =
      change.kind === 'rename' &&
      isEditable &&
      rewriteScalar(text, scalar, (written) => rename(change.to, written), isInFlow);
    if (splice) splices.push(splice);
    else giveUp(scalar);
  }

  function visit(value: unknown, key: string, parents: Parent[]): void {
    // What an anchor holds may also describe another table.
    if (isAlias(value) || (value as Scalar | null)?.anchor) {
      const shared = isAlias(value) ? value.resolve(document) : value;
      if (mention.test(text.slice(...spanOf(shared)))) giveUp(value);
    } else if (isScalar(value)) editScalar(value, key, parents);
    else if (isSeq(value)) {
      for (const [index, item] of value.items.entries())
        visit(item, key, [...parents, { collection: value, index }]);
    } else if (isMap(value))
      visitMap(value, key, parents, (inner) => !(pointsAway(value) && OF_THE_OTHER.has(inner)));
  }

  function visitMap(map: YAMLMap, key: string, parents: Parent[], isOurs: (key: string) => boolean): void {
    const name = childOf(map, 'name');
    if (key === 'columns' && isColumn(name)) {
      editDeclaration(
        name,
        childOf(map, 'data_type'),
        change.kind === 'drop' ? parents : [...parents, { collection: map, index: 0 }],
      );
      if (change.kind === 'drop') return;
      // dbt pastes a column's name into its tests as it stands.
      const needsQuotes = change.kind === 'rename' && speller.newName(change.to) !== change.to;
      const quoting =
        needsQuotes && isSameName(String(name.value), column) && addUnder(text, map, ['quote'], 'true');
      if (quoting) splices.push(quoting);
    }
    for (const [index, pair] of map.items.entries()) {
      const inner = (textOf(pair.key) ?? '').replace(/^\+/, '').toLowerCase();
      const here = [...parents, { collection: map, index }];
      if (BY_COLUMN.has(key)) {
        if (isColumn(pair.key)) editDeclaration(pair.key, key === 'column_types' ? pair.value : null, here);
      } else if (!INERT.has(inner) && !HOLDS_HOOK.has(inner) && isOurs(inner)) visit(pair.value, inner, here);
    }
  }

  const listIfNamed = (part: unknown): void => {
    if (change.kind !== 'retype' && mention.test(text.slice(...spanOf(part)))) giveUp(part);
  };
  for (const { map, isShared, inherited } of entriesOf(document, node)) {
    if (isShared) listIfNamed(map);
    else visit(map, '', []);
    for (const { value, key, isShared: isAlsoOthers } of inherited) {
      if (isAlsoOthers) listIfNamed(value);
      else visit(value, key, []);
    }
  }
  for (const { map, keys } of pointersTo(document, node)) {
    if (keys === 'other') visitMap(map, '', [], (key) => OF_THE_OTHER.has(key));
    else if (keys === 'rows') visit(childOf(map, 'rows'), 'rows', []);
    else if (keys === 'semantic') {
      for (const [element, splice] of editSemanticModel(text, map, { column, change }, speller))
        if (splice) splices.push(splice);
        else giveUp(element);
    } else listIfNamed(map);
  }
  const hooks =
    change.kind === 'rename' ? editHooks(text, document, { node, column, to: change.to, speller }) : [];
  for (const { splice } of hooks) if (splice) splices.push(splice);
  return {
    text: applySplices(text, splices),
    stuck: unedited.map(([start]) => lineNumberAt(text, start)),
    seen: [...unedited, ...splices.map(({ span }) => span)],
    unclear: hooks.flatMap(({ span, splice }) => (splice ? [] : [span])),
  };
}

const pointsAway = (map: YAMLMap): boolean => map.has('to') || map.has('compare_model');
