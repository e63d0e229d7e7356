import type { QueryClient, QueryFilters } from '@tanstack/react-query';

/** Reads queries again after a change. Invalidating alone would keep a first answer that is still on its way. */
export async function readAgain(
  client: QueryClient,
  filters: Omit<QueryFilters, 'predicate'> = {},
): Promise<void> {
  await client.cancelQueries({ ...filters, predicate: ({ state }) => state.data === undefined });
  await client.invalidateQueries(filters);
}
