import { leavesOf, templateOf } from '@/engine/catalog/dbt/sites/words';
import { depthOfSelect, selectItemAround } from '@/engine/sql/select-tokens';
import { applySplices, type Splice, wordPattern } from '@/engine/sql/splice';
import type { Span } from '@/engine/sql/syntax';
import { is, isName, pathAround, type Token, tokenize } from '@/engine/sql/tokens';
import type { Speller } from './spelling';

// For SQL that dbt has not compiled, so that no edit of it can be proven: a hook, or a branch that was not taken.
// A name is changed only where its statement or subquery reads that one table.

export interface Renaming {
  column: string;
  to: string;
  speller: Speller;
  /** Whether a tag, such as `this`, writes the table's name. */
  isTable(code: string): boolean;
}

/** What stand for the table, and for any other tag. Both are a letter, repeated to the tag's length. */
const [TABLE, OTHER] = ['ŧ', 'ø'];
const OPENS_TABLE = ['from', 'join', 'update', 'using', 'table', 'view', 'into'];
const ENDS_TABLES = ['where', 'group', 'order', 'having', 'qualify', 'limit', 'set', 'on', 'select'];

/** The template with the column renamed where it reads the table. Null where it is not clear what a name means. */
export function renameReads(template: string, renaming: Renaming): string | null {
  const { column, to, speller } = renaming;
  const sql = withoutTags(template, renaming);
  if (sql === null) return null;
  const tokens = tokenize(sql, speller.dialect.grammar);
  const splices: Splice[] = [];
  for (const [at, token] of tokens.entries()) {
    if (!isName(token, column) || is(tokens[at + 1], '(', '.') || is(tokens[at - 1], 'as')) continue;
    const meaning = meaningOf(tokens, at);
    if (meaning === 'unclear') return null;
    if (meaning === 'other') continue;
    // What a subquery gives keeps its name.
    const item = selectItemAround(tokens, at);
    const isSelected = item.length > 0 && item[0] === pathAround(tokens, at)[0] && item.at(-1) === token;
    const name = speller.newName(to);
    splices.push({
      span: token.span,
      text: isSelected ? speller.alias(name, sql.slice(...token.span)) : name,
    });
  }
  return applySplices(template, splices);
}

/** The names in an expression over the table's own columns. Null if it has a subquery or Jinja. */
export function renameInExpression(
  text: string,
  { column, to, speller }: Omit<Renaming, 'isTable'>,
): string | null {
  if (/\bselect\b|\{[{%]/i.test(text)) return null;
  const tokens = tokenize(text, speller.dialect.grammar);
  const names = tokens.filter((token, at) => isName(token, column) && !is(tokens[at + 1], '(', '.'));
  return applySplices(
    text,
    names.map(({ span }) => ({ span, text: speller.newName(to) })),
  );
}

/** Of the same length. Null if a tag that is given the table also holds the column's name. */
function withoutTags(template: string, { column, isTable }: Renaming): string | null {
  const { parts, texts } = templateOf(template);
  const letters: string[] = Array(template.length).fill(' ');
  const write = ([start, end]: Span, letterAt: (at: number) => string): void => {
    for (let at = start; at < end; at++) letters[at] = letterAt(at);
  };
  for (const span of texts) write(span, (at) => template.charAt(at));
  for (const leaf of leavesOf(parts)) {
    if (leaf.kind === 'text' || /^config\s*\(/.test(leaf.code)) continue;
    const calls = leaf.code.match(/\b(?:ref|source)\s*\([^()]*\)|\bthis\b/g) ?? [];
    if (calls[0] !== leaf.code && calls.some(isTable) && wordPattern(column).test(leaf.code)) return null;
    write(leaf.span, () => (calls[0] === leaf.code && isTable(leaf.code) ? TABLE : OTHER));
  }
  return letters.join('');
}

const isTheTable = (token: Token | undefined): boolean => Boolean(token?.value.startsWith(TABLE));

function meaningOf(tokens: readonly Token[], at: number): 'table' | 'other' | 'unclear' {
  if (is(tokens[at - 1], '.') && isTheTable(tokens[at - 2])) return 'table';
  const statement = statementAround(tokens, at);
  const scope = scopeAround(statement, statement.indexOf(tokens[at] as Token));
  const tables = tablesOf(scope);
  const [only, another] = tables;
  const qualifier = is(tokens[at - 1], '.') ? tokens[at - 2]?.value : undefined;
  if (only && !another && isTheTable(only)) {
    const alias = scope.slice(scope.indexOf(only) + 1).find((token) => !is(token, 'as'));
    return qualifier === undefined || qualifier === alias?.value ? 'table' : 'unclear';
  }
  // It may come from the table through a join, a star, or a query around this one.
  const reaches = (token: Token, next: number): boolean => {
    if (!isTheTable(token)) return false;
    const other = scopeAround(statement, next);
    const isStarred = other.some(
      (part, place) => is(part, '*') && is(other[place - 1], 'select', ',', '.', 'distinct'),
    );
    return isStarred || (other[0]?.depth ?? 0) < (scope[0]?.depth ?? 0) || other[0] === scope[0];
  };
  return statement.some(reaches) ? 'unclear' : 'other';
}

function statementAround(tokens: readonly Token[], at: number): Token[] {
  const end = tokens.findIndex((token, next) => next > at && is(token, ';'));
  return tokens.slice(
    tokens.slice(0, at).findLastIndex((token) => is(token, ';')) + 1,
    end === -1 ? undefined : end,
  );
}

/** The innermost SELECT that holds a token, or else its statement up to the first SELECT, without their brackets' contents. */
function scopeAround(statement: readonly Token[], at: number): Token[] {
  const depth = depthOfSelect(statement, at);
  const opens = (token: Token): boolean => token.depth === depth && is(token, 'select');
  const end = statement.findIndex((token, next) => next > at && (token.depth < depth || opens(token)));
  const start = Math.max(0, statement.slice(0, at).findLastIndex(opens));
  return statement.slice(start, end === -1 ? undefined : end).filter((token) => token.depth === depth);
}

/** The first token of each table that a scope names. That of a subquery is its bracket. */
function tablesOf(scope: readonly Token[]): Token[] {
  const isIndex = is(scope[0], 'create') && scope.slice(1, 3).some((token) => is(token, 'index'));
  if (isIndex) return scope.filter((_, at) => is(scope[at - 1], 'on'));
  let isInList = false;
  return scope.filter((_, at) => {
    const previous = scope[at - 1];
    const opens = is(previous, ...OPENS_TABLE) && !is(scope[at - 2], 'distinct');
    isInList = opens || (isInList && !is(previous, ...ENDS_TABLES));
    return opens || (isInList && is(previous, ','));
  });
}
