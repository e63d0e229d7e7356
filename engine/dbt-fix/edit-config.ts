import { squash } from '@/engine/base/words';
import { readTemplate } from '@/engine/catalog/dbt/jinja/template';
import { applySplices, type Splice, wordPattern } from '@/engine/sql/splice';
import type { Span } from '@/engine/sql/syntax';
import { HOLDS_HOOK, HOLDS_SQL, NAMES_COLUMNS } from './setting-keys';
import { type Renaming, renameInExpression, renameReads } from './sql/rename-reads';

const PIECE =
  /(?<string>'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*")(?<colon>\s*:)?|(?<key>\w+)\s*=(?!=)|[()[\]{}]/g;
/** Within a setting, as in `partition_by={'field': 'day', 'data_type': 'date'}`. */
const DESCRIBES = /['"](?:data_type|granularity|type)['"]\s*:\s*$/;

/**
 * Renames a column in one setting of a SQL file's `config()`: a hook, or one that names the table's own columns.
 * Null unless that changes something, and leaves no doubt.
 */
export function editSetting(text: string, setting: string, renaming: Renaming): string | null {
  const rename = (key: string, value: string): string | null => {
    if (value.includes('\\')) return null;
    if (HOLDS_HOOK.has(key)) return renameReads(value, renaming);
    return NAMES_COLUMNS.has(key) || HOLDS_SQL.has(key) ? renameInExpression(value, renaming) : null;
  };
  const splices: Splice[] = [];
  for (const { key, span } of settingsIn(text)) {
    const value = text.slice(...span);
    if (squash(key) !== squash(setting) || !wordPattern(renaming.column).test(value)) continue;
    const [renamed, quote] = [rename(key, value), text.charAt(span[1])];
    if (renamed === null) return null;
    if (renamed !== value) splices.push({ span, text: renamed.replaceAll(quote, `\\${quote}`) });
  }
  return splices.length > 0 ? applySplices(text, splices) : null;
}

/** The strings in each `config()` that are values, without their quotes, each with the setting that it is a part of. */
function settingsIn(text: string): { key: string; span: Span }[] {
  const tags = readTemplate(text, [0, text.length]).code;
  return tags
    .filter((span) => /^\{\{[-+]?\s*config\s*\(/.test(text.slice(...span)))
    .flatMap(([start, end]) => {
      const from = text.indexOf('(', start);
      let [key, depth] = ['', 0];
      // The settings are keyword arguments, or the keys of one dictionary.
      const level = /^\(\s*\{/.test(text.slice(from, end)) ? 2 : 1;
      return [...text.slice(from, end).matchAll(PIECE)].flatMap(({ 0: piece, index, groups = {} }) => {
        const name = groups.key ?? (groups.colon && groups.string?.slice(1, -1));
        if (name && depth === level) key = name.toLowerCase();
        else if (piece.length === 1) depth += '([{'.includes(piece) ? 1 : -1;
        const span: Span = [from + index + 1, from + index + piece.length - 1];
        const isValue = groups.string && !groups.colon && !DESCRIBES.test(text.slice(from, from + index));
        return isValue ? { key, span } : [];
      });
    });
}
