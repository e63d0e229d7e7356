import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import {
  createSerializer,
  type inferParserType,
  parseAsBoolean,
  parseAsNativeArrayOf,
  parseAsString,
  parseAsStringLiteral,
  useQueryStates,
} from 'nuqs';
import { useMemo } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { useSession } from '@/components/shared/use-session';
import { uniqueBy } from '@/engine/base/collections';
import { DUE_FILTERS, type DueFilter } from '@/engine/findings/due-dates';
import {
  FACETS,
  type Facet,
  INBOX_STATUSES,
  type InboxStatus,
  NEEDS_ATTENTION,
} from '@/engine/findings/inbox';
import type { FindingItem, FindingPage } from '@/server/core/findings/list-findings';

const values = parseAsNativeArrayOf(parseAsString);

const PARAMETERS = {
  q: parseAsString.withDefault(''),
  status: parseAsNativeArrayOf(parseAsStringLiteral(INBOX_STATUSES)).withDefault([...NEEDS_ATTENTION]),
  mine: parseAsBoolean.withDefault(false),
  assignee: parseAsString,
  due: parseAsStringLiteral(DUE_FILTERS),
  group: parseAsStringLiteral(FACETS),
  severity: values,
  detector: values,
  platform: values,
  domain: values,
  environment: values,
  owner: values,
};

type Parameters = inferParserType<typeof PARAMETERS>;

/** The query string of an inbox with these filters. */
export const inboxSearch = createSerializer(PARAMETERS);

export interface InboxState {
  state: Parameters;
  update(change: Partial<Parameters>): void;
  /** The query string, which a finding's page carries along so that it can lead back. */
  search: string;
  filter: {
    catalogId: string;
    search: string;
    status: InboxStatus[];
    assignee?: string | null;
    due: DueFilter | null;
  } & Record<Facet, string[]>;
  isNarrowed: boolean;
  clear(): void;
}

export function useInboxState(): InboxState {
  const { catalogId } = useCatalog();
  const [state, update] = useQueryStates(PARAMETERS);
  const { person } = useSession();
  const { q, mine, assignee, group: _group, ...facets } = state;
  return {
    state,
    update,
    search: inboxSearch(state),
    filter: { catalogId, search: q, assignee: mine ? person?.id : assignee, ...facets },
    isNarrowed: q !== '' || state.due !== null || FACETS.some((facet) => state[facet].length > 0),
    clear: () => update({ q: '', due: null, ...Object.fromEntries(FACETS.map((facet) => [facet, []])) }),
  };
}

export interface InboxFindings {
  items: FindingItem[];
  query: {
    data: { pages: FindingPage[] } | undefined;
    error: unknown;
    hasNextPage: boolean;
    refetch(): unknown;
    fetchNextPage(): unknown;
  };
}

export function useInboxFindings(): InboxFindings {
  const { state, filter } = useInboxState();
  const query = useInfiniteQuery(
    useTRPC().findings.list.infiniteQueryOptions(
      { ...filter, groupBy: state.group },
      { getNextPageParam: (page) => page.nextCursor, placeholderData: keepPreviousData },
    ),
  );
  const items = useMemo(
    () => uniqueBy(query.data?.pages.flatMap((page) => page.items) ?? [], ({ id }) => id),
    [query.data],
  );
  return { items, query };
}
