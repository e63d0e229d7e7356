import { wordSet } from '@/engine/base/words';
import {
  commaList,
  compose,
  cut,
  findTop,
  hasTop,
  inside,
  oneOf,
  SqlSyntaxError,
  skipWords,
  startsQuery,
  type Tokens,
} from '@/engine/sql/parse/token-lists';
import type { Query, Statement } from '../syntax';
import { is, isName } from '../tokens';
import { type Context, exported, opaque, setVariables, tableNameAt, write } from './context';
import { readAlter, readCreate, withoutOptions } from './read-create';
import { isFromFirstInsert, readFromFirst, readInsert, readSource } from './read-insert';
import { readMerge } from './read-merge';
import { readDelete, readUpdate } from './read-update';
import {
  readCondition,
  readDeclaration,
  readFetch,
  readLoop,
  readOpen,
  readSet,
  selectInto,
  variablesIn,
} from './read-variables';
import { readWith } from './read-with';

type Read = (tokens: Tokens, context: Context) => Statement[];

/** Statements that move no data. A query within one is still read. */
const STILL = wordSet(`
  add analyze assert break case checkpoint close comment commit continue dbcc deallocate deny desc describe discard drop
  elseif elsif end exit get goto grant if iterate leave lock msck null optimize pragma print raise raiserror refresh
  release reset resignal return revoke rollback save savepoint show signal start throw truncate uncache unlock unset until
  use vacuum waitfor when while install`);

/** The warehouses' own procedures that move no data. */
const HOUSEKEEPING =
  /^(sys\.)?(sp_\w+extendedproperty|sp_refreshview|sp_updatestats|dbms_(output|stats)\.\w+|raise_application_error)$/i;

const READERS: Record<string, Read> = {
  insert: readInsert,
  replace: (tokens, context) => (is(tokens[1], 'view') ? readCreate : readInsert)(tokens, context),
  update: readUpdate,
  delete: readDelete,
  merge: readMerge,
  create: readCreate,
  cache: readCreate,
  alter: (tokens, context) => readAlter(tokens, context, (other) => readStatement(other, context)),
  with: (tokens, context) => readWith(tokens, context, readStatement) ?? readSelect(tokens, context),
  declare: (tokens, context) => readDeclaration(tokens.slice(1), context),
  let: (tokens, context) => readDeclaration(tokens.slice(1), context),
  set: readSet,
  fetch: readFetch,
  open: readOpen,
  for: readLoop,
  foreach: readLoop,
  perform: (tokens, { reader }) => [
    { query: reader.query(compose`select ${tokens.slice(1)}`), target: null, isIdle: true },
  ],
  export: readExport,
  unload: readExport,
  copy: readExport,
  load: () => opaque('a load from files'),
  rename: () => opaque('a table that is swapped or renamed'),
  exchange: () => opaque('a table that is swapped or renamed'),
  call: readCall,
  exec: readCall,
  execute: readCall,
};

/** One step of a script. One that is not known is an error, and never passed over. */
export function readStatement(tokens: Tokens, context: Context): Statement[] {
  const [first] = tokens;
  const verb = first?.kind === 'word' ? first.value : '';
  const assigns = findTop(
    tokens.slice(0, 6),
    (token, at) => is(token, ':') && is(tokens[at + 1], '=') && (at === 1 || is(tokens[1], '.')),
  );
  if (assigns < Math.min(tokens.length, 6))
    return readSet(compose`set ${tokens}`, { ...context, variables: context.variables.add(verb) });
  context.reader.skip(tokens.slice(0, 1).filter((token) => isName(token)));
  if (isFromFirstInsert(tokens)) return readFromFirst(tokens, context);
  if (Object.hasOwn(READERS, verb)) return READERS[verb]?.(tokens, context) ?? [];
  if (STILL.has(verb)) return readCondition(tokens, context);
  if (is(first, '(', 'select', 'from', 'values', 'table', 'pivot', 'unpivot'))
    return readSelect(tokens, context);
  // Oracle calls a procedure by its bare name.
  if (is(tokens[1], '(', '.') && context.reader.dialect.scripts.hasDeclareSections)
    return readCall(compose`call ${tokens}`, context);
  throw new SqlSyntaxError('No known statement starts', first);
}

/** A query, which INTO or its aliases may send to a table or to variables. */
function readSelect(tokens: Tokens, context: Context): Statement[] {
  const { reader, variables } = context;
  const [before, rest] = cut(
    tokens,
    (token, at) =>
      (is(token, 'into') || (is(token, 'bulk') && is(tokens[at + 1], 'collect'))) &&
      !is(tokens[0], 'unpivot'),
  );
  const [into, after] = cut(rest, oneOf('from', 'where', 'union', 'for', 'limit'));
  const query = readSource(withoutOptions([...before, ...after], context), context);
  if (into.length === 0) {
    const names = itemsOf(query).flatMap(({ alias }) =>
      alias?.text.startsWith('@') && !alias.isQuoted ? alias : [],
    );
    if (names.length > 0 && names.length === itemsOf(query).length)
      return [setVariables(names, query, context)];
    return [{ query, target: null }];
  }
  reader.skip(into);
  const at = skipWords(
    into,
    0,
    'bulk',
    'collect',
    'into',
    'strict',
    'temp',
    'temporary',
    'unlogged',
    'table',
  );
  if (is(into[at], 'outfile', 'dumpfile')) return exported(query);
  if (
    /^[@:]/.test(into[at]?.value ?? '') ||
    variables.has(into[at]?.value ?? '') ||
    commaList(into).length > 1
  )
    return [selectInto(variablesIn(into.slice(at), context), query, context)];
  return [
    write(tableNameAt(into, at, context)[0], 'defines', query, {
      isTemporary: hasTop(into.slice(0, at), 'temp', 'temporary'),
    }),
  ];
}

function itemsOf(query: Query): Extract<Query, { kind: 'select' }>['items'] {
  if (query.kind === 'with') return itemsOf(query.body);
  return query.kind === 'select' ? query.items : [];
}

/** EXPORT DATA, UNLOAD and COPY send a query's rows, or a table's, to files. */
function readExport(tokens: Tokens, context: Context): Statement[] {
  const { reader } = context;
  const isOutward =
    !is(tokens[0], 'copy') ||
    hasTop(tokens, 'to') ||
    (is(tokens[1], 'into') && (is(tokens[2], '@') || tokens[2]?.kind === 'string'));
  if (!isOutward) return opaque('a load from files');
  const at = findTop(
    tokens,
    (token, index) =>
      !is(token, 'from') && !is(tokens[index + 1], 'connection') && startsQuery(tokens, index),
  );
  if (at < tokens.length) {
    const query = is(tokens[at], '(') && !is(tokens[0], 'export') ? inside(tokens, at) : tokens.slice(at);
    const own = new Set(query);
    reader.skip(tokens.filter((token) => !own.has(token)));
    return exported(reader.query(query));
  }
  if (!is(tokens[0], 'copy')) return opaque('an export that has no query');
  const start = is(tokens[1], 'into') ? findTop(tokens, oneOf('from')) + 1 : 1;
  const [, end] = tableNameAt(tokens, start, context);
  const list = is(tokens[end], '(') ? inside(tokens, end) : compose`*`;
  reader.skip(tokens);
  return exported(reader.query(compose`select ${list} from ${tokens.slice(start, end)}`));
}

function readCall(tokens: Tokens, context: Context): Statement[] {
  const [, second] = tokens;
  const isDynamic =
    !isName(second) ||
    is(second, 'immediate', 'sp_executesql', 'format') ||
    second.value.startsWith('@') ||
    context.variables.has(second.value);
  if (isDynamic) return opaque('SQL that is put together as the script runs');
  const name = tableNameAt(tokens, 1, context)[0]
    .map(({ text }) => text)
    .join('.');
  return HOUSEKEEPING.test(name) ? [] : opaque(`a call to the procedure ${name}`);
}
