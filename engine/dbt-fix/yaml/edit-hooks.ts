import { type Document, isPair, type Scalar, visit } from 'yaml';
import { memoizeWeakly } from '@/engine/base/collections';
import type { Splice } from '@/engine/sql/splice';
import type { Span } from '@/engine/sql/syntax';
import type { ProjectNode } from '../project';
import { HOLDS_HOOK } from '../setting-keys';
import { type Renaming, renameReads } from '../sql/rename-reads';
import { callPattern, entriesOf } from './entries';
import { rewriteScalar, spanOf, textOf } from './nodes';

/** Each hook of a file that reads the node's column, with its edit, or that may, with null. */
export function editHooks(
  text: string,
  document: Document,
  { node, ...renaming }: Omit<Renaming, 'isTable'> & { node: ProjectNode },
): { span: Span; splice: Splice | null }[] {
  const own = entriesOf(document, node).flatMap(({ map, isShared }) => (isShared ? [] : [spanOf(map)]));
  return hooksIn(document).flatMap((hook) => {
    const span = spanOf(hook);
    const isOwn = own.some(([start, end]) => start <= span[0] && span[0] < end);
    const isTable = (code: string): boolean => (code === 'this' ? isOwn : callPattern(node).test(code));
    const rename = (sql: string): string | null => renameReads(sql, { ...renaming, isTable });
    const sql = textOf(hook) ?? '';
    return rename(sql) === sql
      ? []
      : { span, splice: hook.anchor ? null : rewriteScalar(text, hook, rename) };
  });
}

const hooksIn = memoizeWeakly((document: Document): Scalar[] => {
  const hooks: Scalar[] = [];
  visit(document, {
    Scalar(place, scalar, path) {
      const keys = path.filter(isPair).map(({ key }) => textOf(key)?.replace(/^\+/, '') ?? '');
      const key = keys.at(keys.at(-1) === 'sql' ? -2 : -1) ?? '';
      if (place !== 'key' && HOLDS_HOOK.has(key)) hooks.push(scalar);
    },
  });
  return hooks;
});
