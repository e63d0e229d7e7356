import { type Document, isAlias, isMap, isSeq, type YAMLMap } from 'yaml';
import { groupBy } from '@/engine/base/collections';
import { applySplices, isSameName, type Splice } from '@/engine/sql/splice';
import type { ProjectNode } from '../project';
import { entriesOf } from '../yaml/entries';
import { childOf, mapsIn, parseProperties, textOf } from '../yaml/nodes';
import { type Addition, addTo, inBlock } from './add-to-yaml';

export interface Tagging {
  node: ProjectNode;
  column: string;
  tags: string[];
}

/** dbt 1.10 moved a column's tags under `config`, where earlier versions do not look. */
export type TagPlace = 'config' | 'column';

/** Tags columns in one file of properties, which is null if it does not exist yet. Only adds to its text. */
export function tagColumns(
  before: string | null,
  taggings: readonly Tagging[],
  place: TagPlace,
): { text: string; stuck: Tagging[] } {
  const stuck: Tagging[] = [];
  const tagged = (tags: string[], where = place): Addition =>
    where === 'config' ? { config: { tags } } : { tags };
  const described = (own: readonly Tagging[]): Addition[] =>
    own.map(({ column, tags }) => ({ name: column, ...tagged(tags) }));
  const byNode = (own: readonly Tagging[]): [ProjectNode, Tagging[]][] => [
    ...groupBy(own, ({ node }) => node),
  ];

  let text = before ?? '';
  /** Each pass reads the text again, since two of them may add at the same spot. */
  const pass = (additions: (document: Document) => [YAMLMap | undefined, Addition, Tagging[]][]): void => {
    const splices = additions(parseProperties(text)).flatMap(([map, addition, own]): Splice[] => {
      const edit = map && addTo(text, map, addition);
      if (!edit) stuck.push(...own);
      return edit ?? [];
    });
    text = applySplices(text, splices);
  };

  const original = parseProperties(text);
  const kinds = groupBy(taggings, (one) => {
    if (!entryOf(original, one.node)) return 'new entry';
    return columnOf(original, one) ? 'described' : 'new column';
  });
  pass((document) =>
    (kinds.get('described') ?? []).map((one) => {
      const column = columnOf(document, one);
      return [column, tagged(one.tags, placeIn(column) ?? place), [one]];
    }),
  );
  pass((document) =>
    byNode(kinds.get('new column') ?? []).map(([node, own]) => {
      const homes = homesOf(document, node);
      return [homes.some(borrowsColumns) ? undefined : homes[0], { columns: described(own) }, own];
    }),
  );
  for (const [type, own] of groupBy(kinds.get('new entry') ?? [], ({ node }) => node.resource_type)) {
    const addition = {
      [`${type}s`]: byNode(own).map(([{ name }, columns]) => ({ name, columns: described(columns) })),
    };
    if (text === '') text = `${['version: 2', '', ...inBlock(addition)].join('\n')}\n`;
    else pass(({ contents }) => [[isMap(contents) ? contents : undefined, addition, own]]);
  }
  return { text, stuck };
}

/** Those that the file states. The manifest lacks them until dbt has run again. */
export function statedTags(document: Document, subject: Omit<Tagging, 'tags'>): string[] {
  const column = columnOf(document, subject);
  return [childOf(column, 'tags'), childOf(childOf(column, 'config'), 'tags')]
    .flatMap((tags) => (isSeq(tags) ? tags.items : [tags]))
    .flatMap((tag) => textOf(tag) ?? []);
}

function entryOf(document: Document, node: ProjectNode): YAMLMap | undefined {
  return entriesOf(document, node)[0]?.map;
}

/** Where the node's columns are listed. A version's own list outranks the one that all versions share. */
function homesOf(document: Document, node: ProjectNode): YAMLMap[] {
  const entry = entryOf(document, node);
  const versions = mapsIn(childOf(entry, 'versions'));
  const own = versions.filter((version) => node.id.endsWith(`.v${textOf(childOf(version, 'v'))}`));
  return entry ? [...own, entry] : [];
}

function columnOf(document: Document, { node, column }: Omit<Tagging, 'tags'>): YAMLMap | undefined {
  return homesOf(document, node)
    .flatMap((home) => mapsIn(childOf(home, 'columns')).filter((map) => !isSharedList(home) || map.anchor))
    .find((map) => isSameName(unquoted(textOf(childOf(map, 'name')) ?? ''), column));
}

export const unquoted = (name: string): string => name.replace(/^["`](.*)["`]$/, '$1');

function isSharedList(home: YAMLMap): boolean {
  const columns = childOf(home, 'columns');
  return Boolean(home.anchor || (isSeq(columns) && columns.anchor));
}

/** A column that comes by an alias or a merge may be the very one, and would then be listed twice. */
function borrowsColumns(home: YAMLMap): boolean {
  const columns = childOf(home, 'columns');
  return isSeq(columns) && columns.items.some((item) => isAlias(item) || (isMap(item) && !item.has('name')));
}

function placeIn(column: YAMLMap | undefined): TagPlace | undefined {
  if (childOf(childOf(column, 'config'), 'tags') !== undefined) return 'config';
  return column?.has('tags') ? 'column' : undefined;
}
