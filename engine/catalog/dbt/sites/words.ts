import { memoize, memoizeSome, memoizeWeakly } from '@/engine/base/collections';
import type { Leaf } from '@/engine/catalog/dbt/jinja/match';
import { type Part, readTemplate, type Template } from '@/engine/catalog/dbt/jinja/template';
import type { Span } from '@/engine/sql/syntax';

const WORD = /[\p{L}\p{M}\p{N}_$£]+/gu;
const SQL_COMMENT_OR_STRING = /--[^\n]*|\/\*[\s\S]*?\*\/|'(?:[^'\n]|'')*'/g;
const JINJA_STRING = /'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"/g;
/** The arguments of these name a table, a variable or a macro, or are a message. */
const NAMES_NO_COLUMN =
  /\b(?:ref|source|dispatch|doc|log|warn|raise_compiler_error)\s*\([^()]*\)|\b(?:env_)?var\s*\(\s*(['"]).*?\1/g;

/** A macro is read again for each node that calls it. */
export const templateOf = memoizeSome((code): Template => readTemplate(code, [0, code.length]));

export function leavesOf(parts: readonly Part[]): Leaf[] {
  return parts.flatMap((part) => {
    if (part.kind === 'choice') return leavesOf(part.branches.flat());
    return part.kind === 'loop' ? leavesOf(part.body) : part;
  });
}

/** Where each piece that stands under a condition begins. */
export const conditionalStartsOf = memoizeWeakly(
  ({ parts }: Template) =>
    new Set(leavesOf(parts.filter(({ kind }) => kind === 'choice')).map(({ span }) => span[0])),
);

/** Says whether SQL holds a text, whatever white space Jinja has trimmed. */
export function createTextFinder(sql: string): (text: string) => boolean {
  const dense = sql.replace(/\s/g, '');
  return memoize((text: string) => dense.includes(text.replace(/\s/g, '')));
}

export function wordsIn(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** The line, from 0, on which the words of a name stand together. */
export function lineOfName(text: string, name: string): number | undefined {
  const wanted = ` ${wordsIn(name).join(' ')} `;
  const at = text.split('\n').findIndex((line) => ` ${wordsIn(line).join(' ')} `.includes(wanted));
  return at === -1 ? undefined : at;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** A stretch of plain SQL, or a tag. */
interface Piece {
  span: Span;
  isTag: boolean;
  text: string;
  /** Each with its line, from 0. */
  words: [word: string, line: number][];
}

/** Which words of a piece to keep. */
export type WordFilter = (piece: Piece) => (word: string) => boolean;

/**
 * The words of a template that may name a column, each on its own line: those of its SQL outside comments
 * and strings, and those of the strings in its tags. Its `config()` is left out, as the manifest has that.
 */
export function columnWordsOf(code: string, filter: WordFilter = () => () => true): string {
  const lines: string[] = [];
  for (const piece of piecesOf(code)) {
    const isKept = filter(piece);
    for (const [word, line] of piece.words)
      if (isKept(word)) lines[line] = lines[line] ? `${lines[line]} ${word}` : word;
  }
  return lines.join('\n');
}

const piecesOf = memoizeSome((code): Piece[] => {
  const { texts, code: tags } = templateOf(code);
  const pieceOf = (masked: string, span: Span, isTag: boolean): Piece | [] => {
    if (wordsIn(masked).length === 0) return [];
    const first = lineAt(code, span[0]) - 1;
    const words = masked
      .split('\n')
      .flatMap((line, at) => wordsIn(line).map((word): [string, number] => [word, first + at]));
    return { span, isTag, text: code.slice(...span), words };
  };
  // A comment or a string may run across tags.
  const sql = onlyWithin(code, texts).replace(SQL_COMMENT_OR_STRING, blank);
  return [
    ...texts.flatMap((span) => pieceOf(sql.slice(...span), span, false)),
    ...tags.flatMap((span) => pieceOf(maskTag(code.slice(...span)), span, true)),
  ];
});

function maskTag(tag: string): string {
  if (/^\{\{[-+]?\s*config\s*\(/.test(tag)) return '';
  const [, opening, body] = /^(\{%[\s\S]*?%\})([\s\S]*)\{%[-+]?\s*end\w+\s*[-+]?%\}$/.exec(tag) ?? [];
  if (opening !== undefined && body !== undefined) return blank(opening) + columnWordsOf(body);
  const code = tag.replace(NAMES_NO_COLUMN, blank);
  const strings = [...code.matchAll(JINJA_STRING)].map(
    ({ 0: text, index }): Span => [index, index + text.length],
  );
  return onlyWithin(code, strings);
}

function onlyWithin(text: string, spans: readonly Span[]): string {
  let [kept, from] = ['', 0];
  for (const [start, end] of spans) {
    kept += blank(text.slice(from, start)) + text.slice(start, end);
    from = end;
  }
  return kept + blank(text.slice(from));
}

function blank(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}

/** Every string within a value, keys apart. */
export function stringsIn(value: unknown): string[] {
  const values = [value];
  for (const next of values) if (typeof next === 'object' && next) values.push(...Object.values(next));
  return values.filter((next) => typeof next === 'string');
}
