import { append } from '@/engine/util/collections';
import { wordSet } from '@/engine/util/words';
import { type Name, type Statement, walkTree } from '../syntax';
import { closerOf, is, isName, type Token, unquote } from '../tokens';
import { DATE_FUNCTION, isDateUnit } from '../words';
import type { FragmentReader } from './fragment-reader';
import { isWritten, nameIn, type Tokens } from './token-lists';

/** Words that are hardly ever a bare column's name. The others are keywords only in the phrases below. */
const KEYWORDS = wordSet(`
  all and anti any apply array as asc asof between both by case cast collate connect connect_by_root cross cube
  current_date current_time current_timestamp default delete desc distinct distribute div else end escape except exclude
  exists false fetch filter final following for from full glob group having ilike in inner insert intersect interval into
  is isnull join lambda lateral leading left like limit localtime localtimestamp matched merge minus natural nocycle nolock not
  notnull null nulls offset on only or order outer over overlaps partition pivot placing positional preceding prewhere
  prior qualify recursive regexp rename replace right rlike rollup rownum rows select semi set similar some straight_join
  sysdate systimestamp table tablesample then to top trailing true unbounded union unique unpivot update using values when where window
  with within xor`);
const PHRASES = new Set(
  `nulls first,nulls last,ignore nulls,respect nulls,include nulls,fetch first,fetch next,dense_rank first,dense_rank last,
  current row,row only,range between,groups between,range unbounded,range interval,range current,exclude ties,no others,
  at time,time zone,with ties,with ordinality,with totals,with fill,by name,grouping sets,start with,siblings by,sort by,
  cluster by,lateral view,not materialized,is unknown,not unknown,is json,member of,global in,global not,global join,
  global any,global left,global inner,double precision,character varying,with time,without time,local time,for share,
  for ordinality,format json,on overflow,overflow error,on error,on empty,next value,hash join,loop join,mod mod,
  boolean mode,language mode,natural language,skip locked,corresponding by,strict corresponding,using sample,
  for system_time,as of,version as,timestamp as,for version,for timestamp,update nowait,update of,overflow truncate,from first,from last,from stream,join stream,of timestamp,of scn,approximate count,approximate percentile_disc,depth first,breadth first,
  except strict,replace strict,paste join`.split(/,\s*/),
);
const CASTS = ['cast', 'try_cast', 'safe_cast', 'parse', 'try_parse'];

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
  tokens.forEach((token, at) => {
    heldUntil = Math.max(heldUntil, ends.get(token.span[0]) ?? 0);
    if (at >= typeUntil && token.kind !== 'quoted') typeUntil = endOfType(tokens, at);
    if (token.kind === 'mark' || token.span[0] < heldUntil || !isWritten(token) || reader.skipped.has(token))
      return;
    if (token.kind === 'string') append(others, unquote(token.value), token);
    else if (isName(token))
      append(at < typeUntil || isNoColumn(tokens, at) ? others : strays, token.value, token);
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

function isNoColumn(tokens: Tokens, at: number): boolean {
  const [before, token, after] = [tokens[at - 1], tokens[at] as Token, tokens[at + 1]];
  if (is(before, '.')) return isField(tokens, at) || is(after, '(') || isQualifiedCall(tokens, at);
  const isLabel =
    is(before, 'as', 'over', 'collate', ':') ||
    (is(after, '=') && is(tokens[at + 2], '>')) ||
    (is(after, ':') &&
      !is(tokens[at + 2], ':') &&
      is(before, '{', ',') &&
      (is(tokens[at + 2], '=') || isInBraces(tokens, at))) ||
    (is(after, ':') && is(tokens[at + 2], '='));
  if (isLabel || is(after, '(') || isQualifiedCall(tokens, at)) return true;
  if (token.kind === 'quoted') return false;
  return (
    KEYWORDS.has(token.value) ||
    /^[\d@$]/.test(token.value) ||
    PHRASES.has(`${before?.value} ${token.value}`) ||
    PHRASES.has(`${token.value} ${after?.value}`) ||
    // A typed literal, or the unit of an interval. An alias would be in the tree.
    after?.kind === 'string' ||
    after?.kind === 'number' ||
    is(after, '{') ||
    before?.kind === 'string' ||
    before?.kind === 'number' ||
    (isDateUnit(token.value) && is(before, '(') && DATE_FUNCTION.test(tokens[at - 2]?.value ?? ''))
  );
}

/** In `f(a).b.c` and `doc:b.c`, neither b nor c is a column. */
function isField(tokens: Tokens, at: number): boolean {
  let first = at;
  while (is(tokens[first - 1], '.') && isName(tokens[first - 2])) first -= 2;
  return is(tokens[first - 1], '.', ':');
}

function isQualifiedCall(tokens: Tokens, at: number): boolean {
  let last = at;
  while (is(tokens[last + 1], '.') && isName(tokens[last + 2])) last += 2;
  return last > at && is(tokens[last + 1], '(');
}

function isInBraces(tokens: Tokens, at: number): boolean {
  return is(openerAround(tokens, at)?.[1], '{');
}

function openerAround(tokens: Tokens, at: number): [number, Token] | undefined {
  const depth = tokens[at]?.depth ?? 0;
  for (let index = at - 1; index >= 0; index--) {
    const token = tokens[index] as Token;
    if (token.depth < depth) return [index, token];
  }
  return undefined;
}

/** Where the type that starts here ends, if one does. The fields of a struct type are no columns. */
function endOfType(tokens: Tokens, at: number): number {
  const token = tokens[at];
  if (is(token, 'struct', 'array', 'map') && is(tokens[at + 1], '<')) {
    let end = at + 2;
    for (let open = 1; open > 0 && end < tokens.length; end++)
      open += is(tokens[end], '<') ? 1 : is(tokens[end], '>') ? -1 : 0;
    return end;
  }
  if (is(tokens[at - 1], ':') && is(tokens[at - 2], ':'))
    return is(tokens[at + 1], '(') ? closerOf(tokens, at + 1) : at + 1;
  if (!is(token, 'as') || token?.depth === 0) return 0;
  const [open = 0] = openerAround(tokens, at) ?? [];
  return is(tokens[open - 1], ...CASTS) ? closerOf(tokens, open) : 0;
}
