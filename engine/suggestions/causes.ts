import { groupBy, isPresent, unique } from '@/engine/base/collections';
import { digestOf } from '@/engine/base/digest';
import { listOf } from '@/engine/base/prose';
import { entityTypeOf, factsOf, lastSeparatorIn } from '@/engine/catalog/aspects/urn';
import type { Finding } from '@/engine/findings/finding';
import { describeSubject } from '@/engine/policy/edit-exceptions';

/** Fewer may be chance. */
export const MIN_DISMISSALS = 3;
/** Beyond this, an exception for each column is harder to read than one for the table. */
const MAX_COLUMNS = 5;

type Subject = Pick<Finding, 'detector' | 'asset' | 'columns'>;

/** What several findings of one detector share, and the narrowest place that holds them all. */
export interface Cause {
  /** It stays the same as more findings come to share it. */
  key: string;
  detector: string;
  /** Completes "3 dismissed findings are ...". */
  phrase: string;
  /** A URN or a pattern, as an exception takes it. */
  asset: string;
  /** Names or patterns. With none, it is about the whole asset. */
  columns: string[];
}

interface Trait {
  phrase: string;
  isOfOneAsset?: boolean;
  /** A pattern for the last part of a dataset's name. */
  table?: string;
  columns?: string[];
}

export function sharedCauses(findings: readonly Subject[]): Cause[] {
  const marks = findings.flatMap((finding) => traitsOf(finding).map((trait) => ({ ...finding, trait })));
  const groups = groupBy(marks, ({ detector, asset, trait }) =>
    JSON.stringify([detector, trait.isOfOneAsset ? asset : '', trait.phrase]),
  );
  return [...groups].flatMap(([identity, group]) => {
    const [first] = group;
    const urns = unique(group.map(({ asset }) => asset));
    if (!first) return [];
    const { phrase, isOfOneAsset, table = '*', columns = [] } = first.trait;
    if ((isOfOneAsset ? group : urns).length < MIN_DISMISSALS) return [];
    const asset = isOfOneAsset ? first.asset : patternFor(urns, table);
    return { key: digestOf(identity), detector: first.detector, phrase, asset, columns };
  });
}

function traitsOf({ asset, columns: spelled }: Subject): Trait[] {
  const columns = unique(spelled.map((name) => name.toLowerCase())).sort();
  const areFew = columns.length > 0 && columns.length <= MAX_COLUMNS;
  const subject = describeSubject({ asset });
  const own: Trait[] = [
    { phrase: `about ${subject}`, isOfOneAsset: true },
    ...(areFew
      ? [{ phrase: `about ${listOf(columns, MAX_COLUMNS)} in ${subject}`, isOfOneAsset: true, columns }]
      : []),
  ];
  if (entityTypeOf(asset) !== 'dataset') return own;

  const { schema, table } = splitName(asset);
  const [start, end] = [/^_*[^_-]+[_-]/.exec(table)?.[0], lastWordOf(table)];
  const [ending, rival] = unique(columns.map(lastWordOf));
  const sharesEnding = ending !== undefined && rival === undefined && columns.every(lastWordOf);
  return [
    ...own,
    areFew ? { phrase: `about columns named ${listOf(columns, MAX_COLUMNS)}`, columns } : null,
    sharesEnding ? { phrase: `about columns that end in ${ending}`, columns: [`*${ending}`] } : null,
    { phrase: `in tables named ${table}`, table },
    start ? { phrase: `in tables that start with ${start}`, table: `${start}*` } : null,
    end ? { phrase: `in tables that end in ${end}`, table: `*${end}` } : null,
    schema ? { phrase: `in ${schema.slice(0, -1)}` } : null,
  ].filter(isPresent);
}

/** With the mark before it, so that `_id` does not match `paid`. */
function lastWordOf(name: string): string | undefined {
  const at = Math.max(name.lastIndexOf('_'), name.lastIndexOf('-'));
  return at > 0 && at < name.length - 1 ? name.slice(at) : undefined;
}

/** The schema keeps its closing separator. */
function splitName(urn: string): { schema: string; table: string } {
  const { name, platform } = factsOf(urn);
  const lower = name.toLowerCase();
  const at = lastSeparatorIn(lower, platform) + 1;
  return { schema: lower.slice(0, at), table: lower.slice(at) };
}

/** It keeps all that the datasets have in common: their platform, environment, database and schema. */
function patternFor(urns: readonly string[], table: string): string {
  const schemas = unique(urns.map((urn) => splitName(urn).schema));
  const [first = ''] = schemas;
  const parts = first.split(/(?<=[./])/);
  const shared = parts
    .map((_, at) => parts.slice(0, at + 1).join(''))
    .findLast((start) => schemas.every((schema) => schema.startsWith(start)));
  const between = table.startsWith('*') ? '' : `*${first.slice(-1)}`;
  const name = schemas.length === 1 ? `${first}${table}` : `${shared ?? ''}${between}${table}`;

  const homes = unique(
    urns
      .map(factsOf)
      .map(
        ({ platform, environment }) =>
          `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},${environment})`,
      ),
  );
  return homes.length === 1 && homes[0] ? homes[0] : name;
}
