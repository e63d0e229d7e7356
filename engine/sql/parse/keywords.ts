import { wordSet } from '@/engine/base/words';
import { closerOf, is, isName, type Token } from '../tokens';
import { DATE_FUNCTION, isDateUnit } from '../words';
import type { Tokens } from './token-lists';

// Telling from its neighbours that a word is a keyword, a label, a function or a type, and so no column.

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
const TYPE_LEADS = wordSet('as struct array map');
const CASTS = ['cast', 'try_cast', 'safe_cast', 'parse', 'try_parse'];

/** `opener` is the index of the bracket around the token. */
export function isNoColumn(tokens: Tokens, at: number, opener: number): boolean {
  const before = tokens[at - 1];
  const token = tokens[at] as Token;
  const after = tokens[at + 1];
  if (token.kind === 'word' && before?.text !== '.' && KEYWORDS.has(token.value)) return true;
  if (is(before, '.')) return isField(tokens, at) || is(after, '(') || isQualifiedCall(tokens, at);
  const isLabel =
    is(before, 'as', 'over', 'collate') ||
    (is(before, ':') && !is(tokens[opener], '[')) ||
    (is(after, '=') && is(tokens[at + 2], '>')) ||
    (is(after, ':') && is(tokens[opener], '{')) ||
    (is(after, ':') && is(tokens[at + 2], '='));
  if (isLabel || is(after, '(') || isQualifiedCall(tokens, at)) return true;
  if (token.kind === 'quoted') return false;
  return (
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

/** Where the type that starts here ends, if one does. The fields of a struct type are no columns. */
export function endOfType(tokens: Tokens, at: number, opener: number): number {
  const token = tokens[at];
  if (!TYPE_LEADS.has(token?.value ?? '') && tokens[at - 1]?.text !== ':') return 0;
  if (is(token, 'struct', 'array', 'map') && is(tokens[at + 1], '<')) {
    let end = at + 2;
    for (let open = 1; open > 0 && end < tokens.length; end++)
      open += is(tokens[end], '<') ? 1 : is(tokens[end], '>') ? -1 : 0;
    return end;
  }
  if (is(tokens[at - 1], ':') && is(tokens[at - 2], ':'))
    return is(tokens[at + 1], '(') ? closerOf(tokens, at + 1) : at + 1;
  return is(token, 'as') && is(tokens[opener - 1], ...CASTS) ? closerOf(tokens, opener) : 0;
}
