import { LineamentError } from '@/engine/base/errors';
import { wordSet } from '@/engine/base/words';
import type { Dialect } from '@/engine/sql/dialects';
import { quoted } from '@/engine/sql/quoting';
import type { FixableChange } from '../plan';

const PLAIN = /^[A-Za-z_][A-Za-z0-9_]*$/;
const TYPE = /^[A-Za-z][\w ,:<>[\]]*(?:\([\w ,]*\)[\w ,:<>[\]]*)*$/;
const MAX_LINE_LENGTH = 70;

/** Words that some warehouse refuses as a bare column name. */
const RESERVED = wordSet(`
  all alter and any array as asc at between both by case cast check collate column constraint create cross cube current
  current_date current_time current_timestamp current_user default define delete desc distinct do drop else end except
  exists false fetch following for foreign from full grant group grouping groups hash having ilike in inner insert
  intersect interval into is join lateral leading left like limit minus natural new no not null of offset on only or
  order outer over partition pivot preceding primary qualify range references right rollup row rows sample select set
  some start table then to trailing true union unique unpivot update user using values when where window with`);

/** What becomes of one column of a star. Names and types are as SQL spells them. */
export type StarChange = FixableChange & { column: string };

/** Writes SQL in a dialect, and with keywords in a file's own case. */
export class Speller {
  constructor(
    readonly dialect: Dialect,
    private readonly shouts = false,
  ) {}

  keyword(word: string): string {
    return this.shouts ? word.toUpperCase() : word;
  }

  /** A name that a person typed. A plain one is left for the warehouse to fold. */
  newName(name: string): string {
    return PLAIN.test(name) && !RESERVED.has(name.toLowerCase()) ? name : this.quote(name);
  }

  /** A name as the warehouse stores it. */
  storedName(name: string): string {
    const { folding } = this.dialect;
    const survivesFolding =
      folding === 'none' ||
      name === name.toLowerCase() ||
      (folding === 'upper' && name === name.toUpperCase());
    return survivesFolding ? this.newName(name) : this.quote(name);
  }

  alias(expression: string, name: string): string {
    return `${expression} ${this.keyword('as')} ${name}`;
  }

  cast(expression: string, type: string): string {
    return `${this.keyword('cast')}(${this.alias(expression, type)})`;
  }

  spellChange(column: string, change: FixableChange): StarChange {
    const spelled = change.kind === 'rename' ? { ...change, to: this.newName(change.to) } : change;
    return { ...spelled, column: this.storedName(column) };
  }

  /** The select item that makes the change. Null for a drop. */
  item(change: StarChange, qualifier = ''): string | null {
    const column = qualifier + change.column;
    if (change.kind === 'drop') return null;
    return change.kind === 'rename'
      ? this.alias(column, change.to)
      : this.alias(this.cast(column, change.to), change.column);
  }

  /**
   * A star with one column changed where it stands. A dialect that cannot say
   * that gets the columns spelled out, which takes all of their names.
   */
  star(change: StarChange, columns: readonly string[] | null, qualifier = ''): string | null {
    const { hasStarRename, hasStarReplace, starExclude } = this.dialect.writing;
    const modifier = {
      rename: hasStarRename && 'rename',
      retype: hasStarReplace && 'replace',
      drop: starExclude,
    }[change.kind];
    if (modifier) {
      const item = this.item(change, change.kind === 'retype' ? qualifier : '') ?? change.column;
      return `${qualifier}* ${this.keyword(modifier)} (${item})`;
    }
    if (!columns) return null;
    const items = columns
      .map((name) => this.storedName(name))
      .flatMap((name) =>
        name.toLowerCase() === change.column.toLowerCase()
          ? (this.item(change, qualifier) ?? [])
          : qualifier + name,
      );
    return items.join(items.join(', ').length > MAX_LINE_LENGTH ? ',\n' : ', ');
  }

  subquery(items: string, table: string): string {
    const [select, from] = [this.keyword('select'), this.keyword('from')];
    return items.includes('\n')
      ? `(${indented(`${select}${indented(items)}\n${from} ${table}`)}\n)`
      : `(${select} ${items} ${from} ${table})`;
  }

  private quote(name: string): string {
    const spelled = /\{[{%#]/.test(name) ? null : quoted(name, this.dialect.grammar);
    if (spelled) return spelled;
    throw new LineamentError(
      'bad-input',
      `${JSON.stringify(name)} cannot be written safely as a column's name.`,
    );
  }
}

/** Whether it can stand in a CAST and be nothing but a type. */
export function isTypeName(text: string): boolean {
  return TYPE.test(text);
}

/** On lines of their own, one step further in. */
export function indented(lines: string): string {
  return `\n${lines}`.replaceAll('\n', '\n    ');
}
