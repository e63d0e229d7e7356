import {
  parseAsArrayOf,
  parseAsString,
  parseAsStringLiteral,
  type UseQueryStatesReturn,
  useQueryStates,
} from 'nuqs';
import { type AffectedFilter, GROUPINGS } from '@/engine/reports/affected-list';

const list = parseAsArrayOf(parseAsString).withDefault([]);
const PARAMETERS = {
  find: parseAsString.withDefault(''),
  effect: list,
  owner: list,
  schema: list,
  group: parseAsStringLiteral(GROUPINGS).withDefault('order'),
};

export const NO_FILTER = { find: '', effect: [], owner: [], schema: [] } satisfies AffectedFilter;

/** The search, filters and grouping of the list of affected assets, kept in the address. */
export function useAffectedFilter(): UseQueryStatesReturn<typeof PARAMETERS> {
  return useQueryStates(PARAMETERS);
}
