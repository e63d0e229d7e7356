import { append } from '@/engine/base/collections';
import { type Name, type Statement, walkTree } from '../syntax';
import { depthChangeOf, isName, type Token, unquote } from '../tokens';
import type { FragmentReader } from './fragment-reader';
import { endOfType, isNoColumn } from './keywords';
import { isWritten, nameIn, type Tokens } from './token-lists';

/**
 * The names in a statement's text that its tree does not hold, and that are not plainly something other than a column.
 * On the way, a reference for which the parser kept no position is given that of its token.
 */
export function findStrays(tokens: Tokens, statements: readonly Statement[], reader: FragmentReader): Name[] {
  const ends = new Map<number, number>();
  const unplaced = new Set<Name>();
  const references = new Set<Name>();
  walkTree(statements, (node) => {
    if ('kind' in node) {
      if (node.kind === 'reference') for (const part of node.parts) if (!part.span) references.add(part);
      return node.kind !== 'literal';
    }
    if (!('text' in node)) return true;
    if (node.span) ends.set(node.span[0], Math.max(node.span[1], node.span[0] + node.text.length));
    else unplaced.add(node);
    return false;
  });

  const [strays, others] = [new Map<string, Token[]>(), new Map<string, Token[]>()];
  let [heldUntil, typeUntil] = [0, 0];
  const openers: number[] = [];
  tokens.forEach((token, at) => {
    if (token.kind === 'mark') {
      const change = depthChangeOf(token);
      if (change > 0) openers.push(at);
      else if (change < 0) openers.pop();
      return;
    }
    const opener = openers[openers.length - 1] ?? -1;
    heldUntil = Math.max(heldUntil, ends.get(token.span[0]) ?? 0);
    if (at >= typeUntil) typeUntil = endOfType(tokens, at, opener);
    if (token.span[0] < heldUntil || !isWritten(token) || reader.skipped.has(token)) return;
    if (token.kind === 'string') append(others, unquote(token.value), token);
    else if (isName(token))
      append(at < typeUntil || isNoColumn(tokens, at, opener) ? others : strays, token.value, token);
  });

  for (const name of references) {
    const word = name.text.toLowerCase();
    name.span = (strays.get(word)?.shift() ?? others.get(word)?.shift())?.span;
    unplaced.delete(name);
  }
  for (const word of [...[...unplaced].map(({ text }) => text.toLowerCase()), ...reader.keywords])
    for (const part of strays.has(word) ? [word] : word.split(/[-. ]/)) strays.get(part)?.shift();
  // BigQuery's `p.d.t` is one token and three names.
  return [...strays.values()]
    .flat()
    .filter(({ value }) => !value.includes('.'))
    .map(nameIn);
}
