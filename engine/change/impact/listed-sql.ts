import { memoize, memoizeWeakly, unique } from '@/engine/base/collections';
import type { ColumnList, Fate } from '@/engine/catalog/dbt/column-lists/column-list';
import { wordsIn } from '@/engine/catalog/dbt/sites/words';
import { walk } from '@/engine/catalog/graph/walk';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { indexOfToken, selectItemAround } from '@/engine/sql/select-tokens';
import type { Span } from '@/engine/sql/syntax';
import { is, isName, spanOver, type Token, tokenize } from '@/engine/sql/tokens';
import { grammarOf } from '../diff-schema';
import { ListedShape } from './listed-shape';

/** How the lists of a model take a column that its SQL names nowhere else. */
export interface ListedUse {
  fate: 'left-out' | 'null' | 'unknown';
  list: ColumnList;
  spans: Span[];
  /** Its namesakes in the other tables that the list unites, which keep its place in the output. */
  partners: Column[];
}

/** Null for an asset with no such list. */
export const listedSqlOf = (catalog: Catalog, model: Asset): ListedSql | null => readersOf(catalog)(model);

const readersOf = memoizeWeakly((catalog: Catalog) =>
  memoize((model: Asset) => {
    const [facts] = catalog.sqlFacts.get(model) ?? [];
    const lists = catalog.columnListsOf(model);
    return facts && lists.length > 0 ? new ListedSql(catalog, model, facts, lists) : null;
  }),
);

/** The compiled SQL of a dbt model, parts of which Jinja writes from the columns that the warehouse has. */
export class ListedSql {
  readonly shape: ListedShape;
  private readonly tokens: Token[];

  constructor(
    private readonly catalog: Catalog,
    model: Asset,
    private readonly facts: SqlFacts,
    readonly lists: readonly ColumnList[],
  ) {
    this.tokens = tokenize(facts.text, grammarOf(model));
    this.shape = new ListedShape(this.tokens, ({ span }) => this.listAt(span));
  }

  /** Null where the SQL would name the column whatever the warehouse has, or does not name it at all. */
  useOf(column: Column): ListedUse | null {
    const spans = this.spansOf(column);
    const lists = spans.map((span) => span && this.listAt(span));
    const [list] = lists;
    if (!list || !lists.every(Boolean)) return null;
    const [fate, ...others] = unique(lists.map((each) => this.fateIn(each as ColumnList, column)));
    if (!fate || fate === 'kept' || others.includes('kept')) return null;
    const partners = this.namesakesOf(column).filter(
      (other) => list.pads && this.spansOf(other).some((span) => span && this.listAt(span) === list),
    );
    const own = partners.length > 0 && fate === 'left-out' ? 'null' : fate;
    return { fate: others.length > 0 ? 'unknown' : own, list, spans: spans as Span[], partners };
  }

  /** A list that is made from the column's table and holds its name, without reading the column. */
  listSeeking(column: Column): ColumnList | undefined {
    const name = column.name.toLowerCase();
    const isRead = this.spansOf(column).length > 0;
    const writes = (list: ColumnList): boolean =>
      this.tokens.some(
        (token) => token.value.replace(/^'|'$/g, '') === name && this.listAt(token.span) === list,
      );
    return this.lists.find(
      (list) =>
        this.asksAbout(list, column.asset) &&
        (list.sought.includes(name) || (!isRead && list.tables && writes(list))),
    );
  }

  /** The fate of a name that a list wrote from an older table, and that is no column of any schema now. */
  fateOfStale(name: string): Fate | undefined {
    const lists = this.tokens.flatMap((token) => (isName(token, name) && this.listAt(token.span)) || []);
    const [fate] = lists.map((list) => namedFate(list, name) ?? list.others);
    return fate === 'null' || this.ownMentionsOf(name).length === 0 ? fate : 'kept';
  }

  /** Whether the list gives its columns to a function, and not just to a cast. */
  computesIn(list: ColumnList): boolean {
    return this.tokens.some(
      (token, at) =>
        isName(token) &&
        !is(token, 'as', 'from', 'select', 'all') &&
        is(this.tokens[at + 1], '(') &&
        !is(this.tokens[at - 1], 'as', ':') &&
        !/cast$/.test(token.value) &&
        this.listAt(token.span) === list,
    );
  }

  asksAbout({ tables }: ColumnList, table: Asset): boolean {
    return tables?.some((urn) => this.catalog.byUrn.get(urn) === table) ?? true;
  }

  /** Whether a list writes the other column only because the table has its namesake. */
  copiesName(table: Asset, other: Column): boolean {
    const isFromTable = (list: ColumnList | undefined): boolean =>
      list?.tables?.length === 1 && this.asksAbout(list, table);
    const spans = this.spansOf(other);
    return spans.length > 0 && spans.every((span) => span && isFromTable(this.listAt(span)));
  }

  /** The names under which the list selects the column: its own, or with a prefix or a suffix. */
  namesGivenTo(column: Column, { spans }: ListedUse): string[] {
    const own = column.name.split('.')[0]?.toLowerCase() ?? '';
    const names = spans.flatMap((span) => {
      const item = selectItemAround(this.tokens, indexOfToken(this.tokens, span));
      const [start, end] = spanOver(item);
      const isAlone = this.facts.references.every(
        (other) => !other.span || other.span[0] < start || end <= other.span[0] || spans.includes(other.span),
      );
      const name = item.at(-1);
      return isAlone && isName(name) && name.value.includes(own) ? name.value : [];
    });
    return unique(names);
  }

  /** Where the model's own SQL uses a name, and that is no column of a table, so that it comes from a subquery. */
  ownMentionsOf(name: string): Token[] {
    const resolved = this.facts.references.flatMap(({ span }) => (span ? span[0] : []));
    return this.tokens.filter((token, at) => {
      const list = this.listAt(token.span);
      const isKept = !list || list.named.some(([word, fate]) => word === token.value && fate === 'kept');
      const isUse = !is(this.tokens[at - 1], 'as', ':', 'from', 'join') && !is(this.tokens[at + 1], '(', '.');
      return isName(token, name) && isKept && isUse && !resolved.includes(token.span[0]);
    });
  }

  /** Whether another table's column, or an earlier alias, could be meant by the name. */
  hasNamesake(column: Column, mention: Token): boolean {
    const earlier = this.tokens.slice(0, this.tokens.indexOf(mention));
    return (
      earlier.some(
        (token, at) => isName(token, mention.value) && is(earlier[at - 1], 'as') && !this.listAt(token.span),
      ) || this.namesakesOf(column).length > 0
    );
  }

  private fateIn(list: ColumnList, column: Column): Exclude<Fate, 'left-out-if-whole'> {
    const fate = namedFate(list, column.name) ?? list.others;
    const asked = list.tables?.flatMap((urn) => this.catalog.byUrn.get(urn) ?? []) ?? [];
    const namesakes = asked
      .filter((table) => table !== column.asset)
      .flatMap(({ columns }) =>
        columns.filter(({ name }) => name.toLowerCase() === column.name.toLowerCase()),
      );
    if (!this.asksAbout(list, column.asset)) {
      // The list is another table's, and stays as it is unless that table loses the column too.
      const sources = walk(namesakes, (step) => this.catalog.edgesInto(step).map(({ from }) => from));
      return sources.has(column) ? 'unknown' : 'kept';
    }
    if (fate === 'kept') return fate;
    // Of several tables that it is given, it may ask about only one.
    if (namesakes.length > 0 && !list.pads) return 'unknown';
    if (fate !== 'left-out-if-whole') return fate;
    const columns = column.asset.columns.filter(({ name }) => !name.includes('.'));
    const named = columns.filter(({ name }) => namedFate(list, name));
    const isWhole =
      columns.every((other) => this.spansOf(other).length > 0) && named.length < columns.length / 2;
    return column.asset.hasSchema && isWhole ? 'left-out' : 'unknown';
  }

  private namesakesOf({ asset, name }: Column): Column[] {
    return unique(this.facts.references.map(({ column }) => column)).filter(
      (other) => other.asset !== asset && other.name.toLowerCase() === name.toLowerCase(),
    );
  }

  /** A field of a struct is listed with its struct. */
  private spansOf(column: Column): (Span | undefined)[] {
    const isStruct = (other: Column): boolean =>
      other.asset === column.asset && column.name.startsWith(`${other.name}.`);
    return this.facts.references
      .filter(({ column: other }) => other === column || isStruct(other))
      .map(({ span }) => span);
  }

  private listAt([start, end]: Span): ColumnList | undefined {
    return this.lists.find(({ span }) => span[0] < end && start < span[1]);
  }
}

function namedFate({ named }: ColumnList, name: string): Fate | undefined {
  const fates = wordsIn(name.split('.')[0] ?? '').map((word) => named.find(([other]) => other === word)?.[1]);
  return fates.every(Boolean) ? fates[0] : undefined;
}
