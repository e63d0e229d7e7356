import { INLINED_PREFIX } from '@/engine/dbt/node-graph';
import { closerOf, is, spanOver, tokenize } from '@/engine/sql/tokens';

/** Blanks the CTEs that dbt makes of ephemeral models, so that what remains is the model's own text, and reads each like a table. */
export function withoutInlinedModels(compiled: string, grammar: string): string {
  const tokens = tokenize(compiled, grammar);
  const opensOne = (at: number): boolean =>
    Boolean(tokens[at]?.value.startsWith(INLINED_PREFIX)) &&
    is(tokens[at + 1], 'as') &&
    is(tokens[at + 2], '(');
  const first = tokens.findIndex((_, at) => opensOne(at));
  if (first === -1) return compiled;

  let end = first;
  while (opensOne(end)) {
    end = closerOf(tokens, end + 2) + 1;
    if (is(tokens[end], ',')) end++;
  }
  // With no CTE of the model's own to follow, the WITH is dbt's too.
  const [from, to] = spanOver(tokens.slice(is(tokens[end - 1], ',') ? first : first - 1, end));
  return compiled.slice(0, from) + ' '.repeat(to - from) + compiled.slice(to);
}
