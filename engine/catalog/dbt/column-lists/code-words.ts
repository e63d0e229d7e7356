import { memoizeWeakly } from '@/engine/base/collections';
import { wordSet } from '@/engine/base/words';
import { leavesOf, templateOf, wordsIn } from '../sites/words';
import { type MacroCode, STRING } from './slice';

// The words of Jinja code that could end up as a column's name in what it writes.

/** Strings that are a key, an attribute, a setting's name, a table's name or a message. */
const NAMES_NO_COLUMN = new RegExp(
  [
    String.raw`\b(?:ref|source|dispatch|log|warn|raise_compiler_error)\s*\((?:${STRING.source}|[^()'"]|\([^()]*\))*\)`,
    String.raw`(?:\b(?:var|env_var|get|map|selectattr|rejectattr)\s*\(|\battribute\s*=|\w\[)\s*(?:${STRING.source})`,
  ].join('|'),
  'g',
);
const KEYWORDS = wordSet(
  'select from where as and or not null is in on by case when then else end union all distinct',
);
/** The keys with which packages describe a column, as in `{"name": "id"}`. */
const DESCRIBING_KEY = /['"](?:name|alias|datatype|quote)['"]\s*:/g;
const BLOCK = /^(\{%[\s\S]*?%\})([\s\S]*)\{%[-+]?\s*end\w+\s*[-+]?%\}$/;

/** The strings of a tag. A block such as `{% set x %}…{% endset %}` is one string. */
export function stringsOf(tag: string): string[] {
  const [, opening = '', body] = BLOCK.exec(tag) ?? [];
  if (body === undefined)
    return tag.replace(NAMES_NO_COLUMN, ' ').replace(DESCRIBING_KEY, ' ').match(STRING) ?? [];
  if (/message|msg|error|warning/i.test(opening)) return [];
  const { strings, inSql } = readMacro({ code: body });
  return [...strings, inSql.join(' ')];
}

/** The words of SQL that can name a column: no comment, string, keyword, function, type or alias. */
export function sqlWordsOf(sql: string): string[] {
  const bare = sql.replace(/--[^\n]*|\/\*[\s\S]*?\*\/|'[^'\n]*'|(?:\bas\s+|::)\w+|\w+\(/gi, ' ');
  return wordsIn(bare).filter((word) => !KEYWORDS.has(word));
}

interface MacroWords {
  strings: string[];
  inSql: string[];
  /** Those of its SQL that stand under no condition. */
  always: string[];
}

export const readMacro = memoizeWeakly((macro: MacroCode): MacroWords => {
  const code = macro.code
    // Its opening tag becomes one that only holds its default values, so that its body reads as a template.
    .replace(/(\{%[-+]?\s*)(?:end)?macro\b/g, '$1do')
    // `'alias' in column`, beside `column.alias`, tests for a key.
    .replace(/['"](\w+)['"](?=\s+in\s+(\w+))/g, (text, key, holder) =>
      macro.code.includes(`${holder}.${key}`) ? key : text,
    );
  const { parts, code: tags } = templateOf(code);
  const wordsInText = (leaves: typeof parts): string[] =>
    sqlWordsOf(leaves.map((leaf) => (leaf.kind === 'text' ? code.slice(...leaf.span) : ' ? ')).join(''));
  return {
    strings: tags.flatMap((span) => stringsOf(code.slice(...span))),
    inSql: wordsInText(leavesOf(parts)),
    always: /\breturn\s*\(\s*[^'"\s]/.test(code) ? [] : wordsInText(parts),
  };
});
