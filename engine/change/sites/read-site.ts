import { append, memoizeWeakly, NONE, unique } from '@/engine/base/collections';
import type { Site } from '@/engine/catalog/dbt/site';
import { lineOfName } from '@/engine/catalog/dbt/sites/words';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { isSameName } from '@/engine/change/current-columns';
import { type NameUse, QueryReader, type QueryReading } from './query-reader';

/** A site, with its names resolved against the columns that the project's tables have. */
export interface SiteReading {
  site: Site;
  /** The node that it is a part of, or else its first table. */
  owner: Asset;
  uses: readonly NameUse[];
  /** The columns of its first query. */
  outputs: readonly string[] | null;
  /** Why its queries cannot run. */
  flaws: readonly string[];
  /** Why they may not. */
  doubts: readonly string[];
  /** Whether the name stands in it somewhere that was not understood. */
  mentions(table: Asset, name: string): boolean;
}

/** The sites that may read each table. */
export const siteReadingsOf = memoizeWeakly(
  (catalog: Catalog): ((table: Asset) => readonly SiteReading[]) => {
    const byTable = new Map<Asset, SiteReading[]>();
    const reader = new QueryReader(catalog);
    const nodes = new Map(
      [...catalog.project.keys()].map((table) => [table.customProperties.dbt_unique_id, table]),
    );
    for (const [holder, { sites = [], scripts }] of catalog.project) {
      for (const site of sites) {
        const tables = site.tables.flatMap((urn) => catalog.byUrn.get(urn) ?? []);
        const queries = (site.queries ?? []).map((text) => ({
          text,
          ...reader.read(scripts.get(text), tables),
        }));
        const reading = {
          site,
          owner: nodes.get(site.node) ?? holder,
          ...usesOf(site, holder, tables, queries),
        };
        for (const table of unique([...tables, ...reading.uses.flatMap((use) => use.tables)]))
          append(byTable, table, reading);
      }
    }
    return (table) => byTable.get(table) ?? NONE;
  },
);

/** Whether the site has the name for the table in one of these ways. */
export function hasUse(
  { uses }: SiteReading,
  table: Asset,
  name: string,
  ...ways: NameUse['how'][]
): boolean {
  return uses.some(
    (use) => ways.includes(use.how) && isSameName(use.name, name) && use.tables.includes(table),
  );
}

function usesOf(
  { kind, columns = [], takesAnyType, words = '' }: Site,
  holder: Asset,
  tables: readonly Asset[],
  queries: readonly (QueryReading & { text: string })[],
): Pick<SiteReading, 'uses' | 'outputs' | 'flaws' | 'doubts' | 'mentions'> {
  const ways = takesAnyType ? (['needed'] as const) : (['needed', 'typed'] as const);
  // A built-in test that minds a type compares its column with something.
  const operation = kind === 'test' ? '=' : undefined;
  const named = columns.flatMap((name) =>
    ways.map((how): NameUse => ({ how, name, tables: [holder], operation })),
  );
  const all = [...named, ...queries.flatMap(({ uses }) => uses)];
  const unread = queries.filter(({ isUnderstood }) => !isUnderstood).map(({ text }) => text);

  // The query of an incremental branch is the whole model's, and the rest of that is lineage already.
  const isBranch = kind === 'incremental-branch';
  const isOwn = (use: NameUse): boolean =>
    use.tables.includes(holder) || lineOfName(words, use.name) !== undefined;
  // The queries of a hook or a metric hold only some of its words.
  const isExplained =
    (isBranch || kind === 'test' || kind === 'analysis') && queries.length > 0 && unread.length === 0;
  const doubtful = isExplained ? '' : [words, ...(isBranch ? [] : unread)].join('\n');
  return {
    uses: isBranch ? all.filter(isOwn) : all,
    outputs: queries[0]?.outputs ?? null,
    flaws: isBranch ? [] : queries.flatMap(({ flaws }) => flaws),
    doubts: isBranch ? [] : queries.flatMap(({ doubts }) => doubts),
    mentions: (table, name) =>
      tables.includes(table) &&
      !all.some((use) => use.how === 'needed' && isSameName(use.name, name)) &&
      lineOfName(doubtful, name) !== undefined,
  };
}
