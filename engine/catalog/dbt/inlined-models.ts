import { closerOf, is, spanOver, tokenize } from '@/engine/sql/tokens';

/** dbt pastes each ephemeral model into its readers, as a CTE with this before its name. */
export const INLINED_PREFIX = '__dbt__cte__';

/** Blanks those CTEs, so that what remains is the model's own text, and reads each like a table. */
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
