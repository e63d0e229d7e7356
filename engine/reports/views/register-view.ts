import { compareText, groupBy, unique } from '@/engine/base/collections';
import { type AssetSummary, answerableOwners, mention } from '@/engine/catalog/asset-summary';
import { dependentsOf, isConsumer } from '@/engine/catalog/graph/reach';
import type { Asset } from '@/engine/catalog/types';
import { queriesOfColumn } from '@/engine/catalog/usage';
import { useOf } from '@/engine/privacy/column-use';
import { type ColumnUse, REGISTER_FACETS, type RegisterFacet, UNOWNED } from '@/engine/privacy/data-classes';
import { oncePerCatalog } from '@/engine/privacy/readers';
import { type RegisterEntry, registerOf } from '@/engine/privacy/register';
import { columnsOf, findPlaces } from '@/engine/search/find-places';
import type { LabelView } from './asset-detail';
import type { ViewContext } from './view-context';

export type RegisterFilter = { search: string } & Record<RegisterFacet, readonly string[]>;

export interface RegisterRow extends Omit<RegisterEntry, 'column' | 'evidence'> {
  asset: AssetSummary;
  column: string;
  type: string | null;
  evidence: string;
  /** Only those that say whether it is personal. */
  labels: LabelView[];
  use: ColumnUse;
  /** In the last month, where its table's queries are counted by column. */
  queries: number | null;
  flow: { tables: number; consumers: number /** Nearest first. */; names: string[] };
}

export interface RegisterTally {
  columns: number;
  tables: number;
  identifiers: number;
  missingLabels: number;
}

export interface RegisterPage {
  whole: RegisterTally;
  matching: RegisterTally;
  /** Datasets with no schema, whose columns the register cannot list. */
  unread: number;
  /** Each value's count under all the other filters. */
  facets: Record<RegisterFacet, { value: string; count: number }[]>;
  rows: RegisterRow[];
  nextCursor: number | null;
}

interface Indexed {
  entry: RegisterEntry;
  values: Record<RegisterFacet, readonly string[]>;
}

const PAGE_SIZE = 100;
const MAX_NAMED = 20;

/** The tables that hold the most come first, each with its columns in their own order. */
const indexOf = oncePerCatalog((catalog, policy): Indexed[] =>
  [...groupBy(registerOf(catalog, policy), ({ column }) => column.asset)]
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || compareText(a.urn, b.urn))
    .flatMap(([asset, entries]) => {
      const owners = unique(answerableOwners(asset).map(({ name }) => name));
      const shared = { platform: [asset.platform], owner: owners.length > 0 ? owners : [UNOWNED] };
      return entries.map((entry) => ({
        entry,
        values: {
          ...shared,
          class: [entry.dataClass],
          evidence: [entry.basis],
          label: [entry.labelState],
          use: [useOf(catalog, entry.column)],
        },
      }));
    }),
);

export function registerPage(
  context: ViewContext,
  { cursor, ...filter }: RegisterFilter & { cursor: number },
): RegisterPage {
  const { catalog, policy } = context;
  const all = indexOf(catalog, policy);
  const found = search(context, filter.search);
  const matching = narrow(found, filter);
  const end = cursor + PAGE_SIZE;
  const isUnread = ({ kind, presence, hasSchema }: Asset): boolean =>
    kind === 'dataset' && presence === 'live' && !hasSchema;
  const facets = REGISTER_FACETS.map((facet) => [
    facet,
    countValues(narrow(found, { ...filter, [facet]: [] }), facet),
  ]);
  return {
    whole: tally(all),
    matching: tally(matching),
    unread: catalog.assets.filter(isUnread).length,
    facets: Object.fromEntries(facets),
    rows: matching.slice(cursor, end).map(({ entry }) => rowOf(context, entry)),
    nextCursor: end < matching.length ? end : null,
  };
}

/** Every row that matches, for an export. */
export function registerRows(context: ViewContext, filter: RegisterFilter): RegisterRow[] {
  const matching = narrow(search(context, filter.search), filter);
  return matching.map(({ entry }) => rowOf(context, entry));
}

function search({ catalog, policy }: ViewContext, text: string): readonly Indexed[] {
  const items = indexOf(catalog, policy);
  if (text.trim() === '') return items;
  const found = columnsOf(findPlaces(catalog, text));
  return items.filter(({ entry }) => found.has(entry.column));
}

function narrow(items: readonly Indexed[], filter: RegisterFilter): readonly Indexed[] {
  return REGISTER_FACETS.filter((facet) => filter[facet].length > 0).reduce(
    (left, facet) =>
      left.filter(({ values }) => values[facet].some((value) => filter[facet].includes(value))),
    items,
  );
}

function countValues(items: readonly Indexed[], facet: RegisterFacet): { value: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const { values } of items)
    for (const value of values[facet]) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts]
    .map(([value, count]) => ({ value, count }))
    .sort((a, b) => b.count - a.count || compareText(a.value, b.value));
}

function tally(items: readonly Indexed[]): RegisterTally {
  return {
    columns: items.length,
    tables: new Set(items.map(({ entry }) => entry.column.asset)).size,
    identifiers: items.filter(({ entry }) => entry.dataClass === 'identifier').length,
    missingLabels: items.filter(({ entry }) => entry.labelState === 'missing').length,
  };
}

function rowOf(
  { catalog, labels, summarize }: ViewContext,
  { column, evidence, ...entry }: RegisterEntry,
): RegisterRow {
  const reached = dependentsOf(catalog, [column]).filter(
    (asset) => asset.kind === 'dataset' || isConsumer(asset),
  );
  const consumers = reached.filter(isConsumer).length;
  return {
    ...entry,
    asset: summarize(column.asset),
    column: column.name,
    type: column.nativeType,
    evidence: evidence(),
    use: useOf(catalog, column),
    queries: queriesOfColumn(column),
    labels: column.labels.flatMap((label) => {
      const meaning = labels.meaningOf(label);
      return meaning ? { urn: label.urn, name: label.name, kind: label.kind, meaning } : [];
    }),
    flow: { tables: reached.length - consumers, consumers, names: reached.slice(0, MAX_NAMED).map(mention) },
  };
}
