import { uniqueBy } from '@/engine/util/collections';
import type { Statement } from '../syntax';

/** SQL reworded around the parser's gaps, with the way back to what was written. */
export interface Repair {
  text: string;
  /** Where a position of `text` is in the original. */
  originOf(position: number): number;
  restoreNames(statements: Statement[]): Statement[];
}

const MOST_QUALIFIERS = 200;
const INTO = ' into';

const STRING_OR_COMMENT = String.raw`'(?:[^'\\]|\\.)*'|--[^\n]*|/\*[^]*?\*/`;
/** Snowflake's `a[0]:k` means `a[0].k`. */
const KEY_AFTER_INDEX = String.raw`(?<=\]):(?=[a-z_"])`;
/** BigQuery's time travel reads the same columns. */
const TIME_TRAVEL = String.raw`\bfor\s+system_time\s+as\s+of\s+\w+\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`;
/** BigQuery lets INTO be left out. */
const BARE_INSERT = String.raw`\binsert(?<!then\s+insert)(?=\s+(?!(?:into|overwrite|all|first|or|ignore)\b)[\w\x60])`;

export function repair(sql: string, parses: (sql: string) => boolean): Repair {
  const disguises = disguisesFor(sql, parses);
  const disguised = [...disguises].reduce(
    (text, [disguise, word]) => text.replace(new RegExp(`\\b${word}\\b`, 'gi'), disguise),
    sql,
  );
  const insertions: number[] = [];
  const gaps = new RegExp(
    `${STRING_OR_COMMENT}|(${KEY_AFTER_INDEX})|(${TIME_TRAVEL})|(${BARE_INSERT})`,
    'gi',
  );
  const text = disguised.replace(gaps, (match, key, timeTravel, insert, at: number) => {
    if (key) return '.';
    if (timeTravel) return ' '.repeat(match.length);
    if (!insert) return match;
    insertions.push(at + insertions.length * INTO.length);
    return match + INTO;
  });

  return {
    text,
    originOf: (position) => position - insertions.filter((at) => at < position).length * INTO.length,
    restoreNames: (statements) =>
      JSON.parse(
        [...disguises].reduce(
          (json, [disguise, word]) => json.replaceAll(disguise, word),
          JSON.stringify(statements),
        ),
      ),
  };
}

/**
 * The parser refuses some words that warehouses accept as a table's alias, such as `proc`. This gives each
 * a stand-in that the SQL does not hold, as long as the word so that spans stay true.
 */
function disguisesFor(sql: string, parses: (sql: string) => boolean): Map<string, string> {
  const qualifiers = uniqueBy(sql.match(/\b[a-z]{2,20}(?=\.[a-z_"*])/gi) ?? [], (word) => word.toLowerCase());
  const refused = qualifiers
    .slice(0, MOST_QUALIFIERS)
    .filter((word) => !parses(`select 1 from t ${word} where true`));
  const disguises = refused.map((word, at): [string, string] => [`q${at}`.padEnd(word.length, '_'), word]);
  return new Map(
    disguises.filter(([disguise, word]) => disguise.length === word.length && !sql.includes(disguise)),
  );
}
