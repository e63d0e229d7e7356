import type { OutputColumn } from '@/engine/sql/resolve/relation';
import { isSameName } from '@/engine/sql/splice';
import type { Term } from '@/engine/sql/term';
import { closerOf, is, isName, spanOver } from '@/engine/sql/tokens';
import { type Attempt, type Model, type ModelEditor, namesOf, writtenByJinja } from './model-editor';
import { ModelFile, type SqlEdit } from './model-file';
import type { FixableChange } from './plan';
import { removeItems, replaceStar } from './select-edits';
import { isColumnOf, spansNaming } from './sql/reading';
import type { Expectation } from './sql/same-meaning';
import { isPlainStar, type SelectItem } from './sql/select-lists';
import type { Subject } from './subject';

/** Each try parses the model again. */
const MAX_TRIES = 8;

/** Makes the change in the model that defines the column: at the item that names it, or else at a star. */
export async function editSubject(editor: ModelEditor, model: Model, subject: Subject): Promise<Attempt> {
  const { node, change, after } = subject;
  const column = subject.column.name;
  const output = model.reading.outputs.find(({ name }) => name !== null && isSameName(name, column));
  const unproven: Attempt = {
    kind: 'unproven',
    reason: `No edit could be shown to change ${column} and nothing else.`,
  };
  if (!output) return unproven;
  const shaping = model.reading.conditions.find(
    ({ clause, term }) => clause === 'DISTINCT' && term === output.term,
  );

  const { file } = model;
  // A branch that was not compiled may read the column from a CTE, which must then keep it as it is.
  const isRead =
    change.kind !== 'retype' && file instanceof ModelFile && file.lineOfBranchNaming(column) !== null;
  const lists = model.lists.filter(({ items: [first] }) => !isRead || first?.tokens[0]?.depth === 0);
  const items = lists.flatMap((list) => list.items).filter(({ name }) => isName(name ?? undefined, column));
  const isGenerated = ({ name }: SelectItem): boolean =>
    file instanceof ModelFile && !!name && !file.spellsOut(name.span);
  const candidates = [
    ...lastOnes(items).flatMap((chosen) =>
      chosen.some(isGenerated) ? [] : atItems(model, chosen, output, change),
    ),
    ...lastOnes(atStars({ ...model, lists }, column, change)),
  ];
  // An incremental model reads its own table, which will have the change too.
  const ofItself =
    change.kind === 'rename'
      ? spansNaming(model.reading, node.id, column).map((span) => ({
          span,
          rewrite: () => model.speller.newName(change.to),
        }))
      : [];
  const translate = (term: Term): Term | undefined =>
    change.kind === 'rename' && term.kind === 'column' && isColumnOf(term, node.id, change.to)
      ? { ...term, name: column }
      : undefined;
  const attempt = await editor.firstProven(
    model,
    candidates.map((edits) => edits && [...edits, ...ofItself]),
    { schemas: new Map([[node.id, after]]), translate, ...expected(model, output, change) },
  );
  if (attempt) return attempt;
  if (change.kind === 'drop' && shaping)
    return { kind: 'in-use', reason: `Its DISTINCT uses ${column}, so its rows would change.` };
  return items.some(isGenerated) ? writtenByJinja(column) : unproven;
}

/** The last in the file is the likeliest to make the output. In a union, each branch has a part in it. */
function lastOnes<Item>(items: readonly Item[]): Item[][] {
  const singles = items.map((item) => [item]).reverse();
  const runs = items.slice(1).map((_, at) => items.slice(-at - 2));
  return [...singles.slice(0, MAX_TRIES), ...runs.slice(0, MAX_TRIES)];
}

function expected({ reading: { outputs } }: Model, output: OutputColumn, change: FixableChange): Expectation {
  if (change.kind === 'drop') return { outputs: outputs.filter((each) => each !== output) };
  if (change.kind === 'rename')
    return { outputs: outputs.map((each) => (each === output ? { ...each, name: change.to } : each)) };
  return { outputs, recast: outputs.indexOf(output) };
}

function atItems(
  model: Model,
  items: SelectItem[],
  output: OutputColumn,
  change: FixableChange,
): (SqlEdit[] | null)[] {
  if (change.kind === 'drop') return [removeItems(model, new Set(items))];
  if (change.kind === 'retype') return [items.flatMap((item) => retype(model, item, change.to))];

  const { speller, reading } = model;
  const name = speller.newName(change.to);
  const renames = items.map(({ tokens, expression, isColumn }): SqlEdit => {
    const last = tokens.slice(-1);
    if (tokens === expression) return { span: spanOver(last), rewrite: (text) => speller.alias(text, name) };
    const isNeedless = isColumn && is(expression.at(-1), change.to.toLowerCase());
    return {
      span: spanOver(isNeedless ? tokens.slice(expression.length) : last),
      rewrite: () => (isNeedless ? '' : name),
    };
  });
  const [, end] = spanOver(items.at(-1)?.tokens ?? []);
  const laterUses = reading.uses.flatMap(({ column, span }) =>
    span &&
    span[0] > end &&
    column.key === output.key &&
    column.term === output.term &&
    column.starred.length === 0
      ? { span, rewrite: () => name }
      : [],
  );
  return [renames, laterUses.length > 0 ? [...renames, ...laterUses] : null];
}

function retype({ speller, sql }: Model, { tokens, expression }: SelectItem, type: string): SqlEdit[] {
  const isCast = is(expression[0], 'cast') && closerOf(expression, 1) === expression.length - 1;
  const as = expression.findLastIndex(
    (token) => is(token, 'as') && token.depth === (expression[0]?.depth ?? 0) + 1,
  );
  if (isCast) return [{ span: spanOver(expression.slice(as + 1, -1)), rewrite: () => type }];

  const name = sql.slice(...spanOver(tokens.slice(-1)));
  const named = (text: string): string => (tokens === expression ? speller.alias(text, name) : text);
  if (expression.length === 1)
    return [{ span: spanOver(expression), rewrite: (text) => named(speller.cast(text, type)) }];
  // Only its ends are touched, so Jinja may lie between them.
  return [
    { span: spanOver(expression.slice(0, 1)), rewrite: (text) => `${speller.keyword('cast')}(${text}` },
    { span: spanOver(expression.slice(-1)), rewrite: (text) => named(`${speller.alias(text, type)})`) },
  ];
}

function atStars({ lists, reading, speller, sql }: Model, column: string, change: FixableChange): SqlEdit[] {
  const spelled = speller.spellChange(column, change);
  const names = namesOf(reading);
  return lists.flatMap(({ items }) =>
    items.flatMap((item, at) => {
      if (!isPlainStar(item)) return [];
      const span = spanOver(item.tokens);
      const columns = reading.isOpen ? null : names.slice(at, names.length - (items.length - 1 - at));
      const star = speller.star(spelled, columns, sql.slice(span[0], span[1] - 1));
      return star ? replaceStar(sql, item, star) : [];
    }),
  );
}
