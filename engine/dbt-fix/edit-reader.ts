import { isSameName } from '@/engine/sql/splice';
import type { Span } from '@/engine/sql/syntax';
import { constant, sourcesOf, type Term } from '@/engine/sql/term';
import { isName, pathAround, spanOver, type Token } from '@/engine/sql/tokens';
import {
  type Attempt,
  holdsUnresolved,
  type Model,
  type ModelEditor,
  textsOf,
  writtenByJinja,
} from './model-editor';
import { ModelFile, type SqlEdit } from './model-file';
import type { ProjectNode } from './project';
import { replaceStar } from './select-edits';
import { isColumnOf, nodesIn, spansNaming } from './sql/reading';
import { isPlainStar } from './sql/select-lists';
import type { StarChange } from './sql/spelling';

/** A column that is renamed or retyped, and that its readers are to go on seeing as it was. */
export interface CompatibilityAlias {
  table: ProjectNode;
  column: string;
  change: { kind: 'rename'; to: string } | { kind: 'retype'; from: string };
  /** The table's columns after the change. */
  columns: readonly string[];
  /** Whether those are all of them. */
  isComplete: boolean;
}

/** Edits a model that reads the table, so that its own columns keep their names, order and types. Null if it needs no edit. */
export async function editReader(
  editor: ModelEditor,
  model: Model,
  shield: CompatibilityAlias,
): Promise<Attempt | null> {
  const { file, reading } = model;
  const { table, column } = shield;
  const expectation = {
    outputs: reading.outputs,
    schemas: new Map([[table.id, shield.columns]]),
    translate: (term: Term) => asItWas(term, shield),
  };
  const spans = spansNaming(reading, table.id, column);
  // Text that was not resolved may mean the column. It stays right if the table is handed over as it was.
  const isDoubtful =
    holdsUnresolved(model, column) ||
    (file instanceof ModelFile &&
      (file.lineOfBranchNaming(column) ?? file.lineOfCodeNaming(column, { skipsConfig: true })) !== null);
  const mayClash = mayBecomeAmbiguous(model, shield, spans);
  if (!isDoubtful && !mayClash && (await editor.survives(model, expectation))) return null;
  if (file instanceof ModelFile && !spans.every((span) => file.spellsOut(span)))
    return writtenByJinja(column);

  const hasInventedName = reading.outputs.some(
    ({ name, term }) =>
      !name && [...sourcesOf(term).keys()].some((source) => isColumnOf(source, table.id, column)),
  );
  const candidates = [
    isDoubtful || mayClash || hasInventedName ? null : atEachUse(model, shield, spans),
    isDoubtful ? null : whereRead(editor, model, shield, { editsStars: true }),
    whereRead(editor, model, shield, { editsStars: false }),
  ];
  const reason = `No edit could be shown to keep what it does with ${column}.`;
  return (await editor.firstProven(model, candidates, expectation)) ?? { kind: 'unproven', reason };
}

function asItWas(term: Term, { table, column, change }: CompatibilityAlias): Term | undefined {
  if (change.kind === 'rename' && term.kind === 'column' && isColumnOf(term, table.id, change.to))
    return { ...term, name: column };
  if (isColumnOf(term, table.id, column)) return constant('the column, changed');
  if (change.kind === 'rename') return undefined;
  const [operand] = term.kind === 'call' && term.name === 'cast' ? term.args : [];
  return isColumnOf(operand, table.id, column) ? operand : undefined;
}

/** `new as old` or `cast(old as type) as old` in a select list, and the same without the alias elsewhere. */
function atEachUse(
  { tokens, lists, speller, sql }: Model,
  { change }: CompatibilityAlias,
  spans: Span[],
): SqlEdit[] | null {
  const items = lists.flatMap((list) => list.items).filter(({ isColumn }) => isColumn);
  const edits: SqlEdit[] = [];
  for (const span of spans) {
    const at = tokens.findIndex((token) => token.span[0] === span[0]);
    if (at === -1) return null;
    const item = items.find(({ expression }) => expression.at(-1) === tokens[at]);
    const keepName = (value: string): string =>
      item?.name === tokens[at] ? speller.alias(value, sql.slice(...span)) : value;
    if (change.kind === 'retype') {
      const rewrite = (text: string): string => keepName(speller.cast(text, change.from));
      edits.push({ span: spanOver(pathAround(tokens, at)), rewrite });
      continue;
    }
    const end =
      item?.name && isName(item.name, change.to) && !/["`]/.test(sql.slice(...item.name.span)) && item.name;
    edits.push({
      span: [span[0], end ? end.span[1] : span[1]],
      rewrite: () => keepName(speller.newName(change.to)),
    });
  }
  return edits;
}

/** Undoes the change where the table is read: in the star of `select * from t`, or else in a subquery around it. */
function whereRead(
  { project }: ModelEditor,
  { reading, tokens, lists, speller, sql }: Model,
  { table, column, change, columns, isComplete }: CompatibilityAlias,
  { editsStars }: { editsStars: boolean },
): SqlEdit[] | null {
  const undo: StarChange =
    change.kind === 'rename'
      ? { kind: 'rename', column: speller.newName(change.to), to: speller.storedName(column) }
      : { kind: 'retype', column: speller.storedName(column), to: change.from };
  const star = speller.star(undo, isComplete ? columns : null);
  if (!star) return null;

  const edits: SqlEdit[] = [];
  for (const { name, alias } of nodesIn(reading.query, 'table')) {
    if (project.findTable(textsOf(name)) !== table) continue;
    const written = name.at(-1)?.span ?? findJoinedName(tokens, textsOf(name), edits.length);
    const path = pathAround(
      tokens,
      tokens.findIndex(({ span }) => span[0] === written?.[0]),
    );
    const [only, ...more] = lists.find(({ rest }) => rest[1] === path[0])?.items ?? [];
    const isAlone = nodesIn(reading.query, 'select').some(
      ({ joins: [first, second] }) => !second && first?.from.kind === 'table' && first.from.name === name,
    );
    if (editsStars && isAlone && only && more.length === 0 && isPlainStar(only)) {
      edits.push(replaceStar(sql, only, star));
      continue;
    }
    const subquery = (text: string): string => speller.subquery(star, text);
    // The table's own name may differ in another target, and the model's does not.
    const rewrite = (text: string): string =>
      alias ? subquery(text) : speller.alias(subquery(text), speller.newName(table.name));
    edits.push({ span: spanOver(path), rewrite });
  }
  return edits;
}

/** The parser gives no span for BigQuery's `` `p.d.t` ``, which is one token. */
function findJoinedName(tokens: readonly Token[], parts: readonly string[], nth: number): Span | undefined {
  return tokens.filter((token) => isName(token, parts.join('.')))[nth]?.span;
}

/** The resolver takes the first column of a name, where a warehouse refuses a bare name that two tables have. */
function mayBecomeAmbiguous(
  { reading, tokens }: Model,
  { change, table }: CompatibilityAlias,
  spans: Span[],
): boolean {
  if (change.kind !== 'rename' || nodesIn(reading.query, 'select').every(({ joins }) => joins.length < 2))
    return false;
  const isTaken =
    tokens.some((token) => isName(token, change.to)) ||
    [...reading.tables].some(
      ({ name, columns }) => name !== table.id && columns?.some((other) => isSameName(other, change.to)),
    );
  const isBare = nodesIn(reading.query, 'reference').some(
    ({ parts: [first] }) =>
      first && (isSameName(first.text, change.to) || spans.some(([start]) => start === first.span?.[0])),
  );
  return isTaken && isBare;
}
