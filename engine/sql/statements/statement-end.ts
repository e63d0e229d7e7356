import { wordSet } from '@/engine/base/words';
import type { Dialect } from '../dialects';
import { findTop, startsQuery, type Tokens } from '../parse/token-lists';
import { is } from '../tokens';

const STARTERS = wordSet(`
  alter begin break checkpoint close commit continue create dbcc deallocate declare delete deny drop else end exec execute
  fetch go goto grant if insert merge open print raiserror return revoke rollback save select set throw truncate update use
  waitfor while`);

/** For each verb, the words that must come before its statement can end. */
const AWAITED = new Map([
  ['with', ['select', 'insert', 'update', 'delete', 'merge']],
  ['insert', ['select', 'values', 'exec', 'execute']],
  ['update', ['set', 'statistics']],
  ['merge', [';']],
  ['grant', ['to']],
  ['deny', ['to']],
  ['revoke', ['to', 'from']],
]);

/** The index after the statement that starts here. In SQL Server, it ends where the next begins. */
export function endOfStatement(tokens: Tokens, start: number, { scripts }: Dialect): number {
  if (!scripts.splitsOnKeywords) {
    let end = start;
    while (end < tokens.length && tokens[end]?.text !== ';') end++;
    return end;
  }
  let verb = tokens[start]?.value ?? '';
  let awaited = AWAITED.get(verb);

  return findTop(
    tokens,
    (token, at) => {
      if (at === start) return false;
      const [before, after] = [tokens[at - 1], tokens[at + 1]];
      if (is(token, ';') || (is(token, 'go') && !is(before, 'as', ',') && !is(after, '.', ','))) return true;
      if (awaited && verb === 'insert' && is(token, '(') && startsQuery(tokens, at)) awaited = undefined;
      if (awaited && is(token, ...awaited)) {
        awaited = verb === 'with' ? AWAITED.get(token.value) : undefined;
        verb = token.value;
        return false;
      }
      if (awaited || token.kind !== 'word') return false;
      if (is(token, 'with')) {
        if (is(before, 'as', 'for')) [verb, awaited] = ['with', AWAITED.get('with')];
        return verb === 'if' || verb === 'while';
      }
      const isLabel = is(after, ':') && !is(tokens[at + 2], ':');
      const continues =
        is(before, 'union', 'except', 'intersect', 'as', 'for', 'or') ||
        (is(before, 'all') && is(tokens[at - 2], 'union')) ||
        (is(token, 'fetch') && is(before, 'row', 'rows')) ||
        (is(token, 'merge') && is(after, 'join')) ||
        (is(token, 'if') && verb === 'drop' && at === start + 2) ||
        (verb === 'alter' && is(before, 'on') && is(after, 'cascade', 'set', 'no'));
      return isLabel || (STARTERS.has(token.value) && !continues);
    },
    start,
  );
}
