import { parseAsNativeArrayOf, parseAsString, useQueryStates } from 'nuqs';
import { useCatalog } from '@/components/shared/catalog-context';
import { REGISTER_FACETS, type RegisterFacet } from '@/engine/privacy/data-classes';

const values = parseAsNativeArrayOf(parseAsString);
const PARAMETERS = {
  q: parseAsString.withDefault(''),
  class: values,
  evidence: values,
  label: values,
  use: values,
  platform: values,
  owner: values,
};

export interface RegisterFilterState {
  filter: { catalogId: string; search: string } & Record<RegisterFacet, string[]>;
  isNarrowed: boolean;
  setSearch(text: string): void;
  toggle(facet: RegisterFacet, value: string): void;
  clear(): void;
}

/** The page's filters, which live in the URL. */
export function useRegisterFilter(): RegisterFilterState {
  const { catalogId } = useCatalog();
  const [{ q, ...facets }, update] = useQueryStates(PARAMETERS);
  return {
    filter: { catalogId, search: q, ...facets },
    isNarrowed: q !== '' || REGISTER_FACETS.some((facet) => facets[facet].length > 0),
    setSearch: (text) => update({ q: text }),
    toggle(facet, value) {
      const others = facets[facet].filter((chosen) => chosen !== value);
      update({ [facet]: others.length < facets[facet].length ? others : [...others, value] });
    },
    clear: () => update(null),
  };
}
