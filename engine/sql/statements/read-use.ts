import type { Dialect } from '../dialects';
import { skipWords, type Tokens } from '../parse/token-lists';
import { is, isName, unquote } from '../tokens';

/** The database and the schema that a script has chosen for its partial names, in lower case. */
export interface Namespace {
  database?: string;
  schema?: string;
}

/** What `USE` or `SET search_path` makes of the namespace. Any other statement leaves it as it is. */
export function namespaceAfter(tokens: Tokens, namespace: Namespace, { names }: Dialect): Namespace {
  const isPath = is(tokens[0], 'set') && is(tokens[skipWords(tokens, 1, 'local', 'session')], 'search_path');
  if (!isPath && (!is(tokens[0], 'use') || is(tokens[1], 'role', 'warehouse', 'secondary'))) return namespace;
  const start = skipWords(
    tokens,
    1,
    'local',
    'session',
    'search_path',
    'to',
    '=',
    'database',
    'catalog',
    'schema',
  );
  const [first, dot, second] = tokens.slice(start);
  const name = first?.kind === 'string' ? unquote(first.value) : first?.value;
  if (is(dot, '.') && isName(second)) return { database: name, schema: second.value };
  const isSchema = isPath || is(tokens[1], 'schema') || (!is(tokens[1], 'catalog') && names.usesSchema);
  return isSchema ? { ...namespace, schema: name } : { database: name };
}
