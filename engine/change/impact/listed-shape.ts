import type { ColumnList } from '@/engine/catalog/dbt/column-lists/column-list';
import { indexOfToken, restOfSelect } from '@/engine/sql/select-tokens';
import type { Span } from '@/engine/sql/syntax';
import { is, type Token } from '@/engine/sql/tokens';

/** The ways in which a model's SQL depends on how many columns its lists have. */
export class ListedShape {
  constructor(
    private readonly tokens: readonly Token[],
    private readonly listOf: (token: Token) => ColumnList | undefined,
  ) {}

  /** A UNION or the like whose branches no macro lines up. */
  get hasOwnSetOperation(): boolean {
    return this.tokens.some((token, at) => this.isSetOperator(at) && !this.listOf(token)?.pads);
  }

  get unitesByName(): boolean {
    const { tokens } = this;
    return tokens.some(
      (token, at) => is(tokens[at - 1], 'union', 'all') && is(token, 'by') && is(tokens[at + 1], 'name'),
    );
  }

  /** DISTINCT, GROUP BY ALL, or a set operation that removes duplicates. */
  get comparesWholeRows(): boolean {
    return this.tokens.some((token, at) => {
      const [previous, next] = [this.tokens[at - 1], this.tokens[at + 1]];
      if (is(token, 'all')) return is(previous, 'by');
      if (is(token, 'distinct')) return is(previous, 'select') && !is(next, 'on') && this.selectsList(at);
      return this.isSetOperator(at) && !is(next, 'all');
    });
  }

  /** Whether the SELECT around one of these groups or orders by position. */
  countsPositions(spans: readonly Span[]): boolean {
    return spans.some((span) => {
      const rest = restOfSelect(this.tokens, indexOfToken(this.tokens, span));
      return rest.some((token, at) => is(rest[at - 1], 'by') && token.kind === 'number');
    });
  }

  /** `* EXCEPT (a)` is none. */
  private isSetOperator(at: number): boolean {
    return is(this.tokens[at], 'union', 'intersect', 'except', 'minus') && !is(this.tokens[at - 1], '*');
  }

  private selectsList(at: number): boolean {
    const rest = restOfSelect(this.tokens, at);
    const end = rest.findIndex((token) => is(token, 'from'));
    return rest.slice(0, end).some((token) => is(token, '*') || this.listOf(token));
  }
}
