import { lineStartAt } from '@/engine/sql/splice';
import type { Span } from '@/engine/sql/syntax';
import { spanOver, type Token } from '@/engine/sql/tokens';
import type { Model } from './model-editor';
import { ModelFile, type SqlEdit } from './model-file';
import type { SelectItem } from './sql/select-lists';
import { indented } from './sql/spelling';

/**
 * Takes items out of their select lists, each with one comma, and counts GROUP BY and ORDER BY down.
 * Null where one has no comma of its own.
 */
export function removeItems({ lists, sql, file }: Model, doomed: ReadonlySet<SelectItem>): SqlEdit[] | null {
  const remove = (tokens: Token[]): SqlEdit => ({ span: spanOver(tokens), rewrite: () => '' });
  const edits: SqlEdit[] = [];
  for (const { items, ordinals } of lists) {
    const taken = new Set<Token>();
    for (const [at, item] of items.entries()) {
      if (!doomed.has(item)) continue;
      const {
        tokens,
        commas: { before, after },
      } = item;
      const endsList = !items.at(-1)?.commas.after && items.slice(at).every((later) => doomed.has(later));
      const free = (
        endsList || (before && leadsLine(sql, before.span)) ? [before, after] : [after, before]
      ).filter((comma): comma is Token => comma !== null && !taken.has(comma));
      // A comma beyond `{% if %}` may belong to an item that another compile leaves out.
      const isBeside = (comma: Token): boolean =>
        file instanceof ModelFile &&
        file.spellsOut(spanOver(comma === before ? [comma, ...tokens] : [...tokens, comma]));
      const comma = free.find(isBeside);
      if (!comma) return null;
      taken.add(comma);
      edits.push(remove(tokens), remove([comma]));
    }
    for (const { span, value } of ordinals) {
      const shift = items.slice(0, Number(value) - 1).filter((item) => doomed.has(item)).length;
      if (shift > 0) edits.push({ span, rewrite: () => String(Number(value) - shift) });
    }
  }
  return edits;
}

/** A long list of columns gets a line for each. */
export function replaceStar(sql: string, { tokens }: SelectItem, items: string): SqlEdit {
  const span = spanOver(tokens);
  const isInline = items.includes('\n') && !leadsLine(sql, span);
  const runsOn = /^ +\w/.test(sql.slice(span[1]));
  return { span, rewrite: () => (isInline ? indented(items) + (runsOn ? '\n' : '') : items) };
}

function leadsLine(sql: string, [start]: Span): boolean {
  return sql.slice(lineStartAt(sql, start), start).trim() === '';
}
