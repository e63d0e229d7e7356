import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { FacetPicker } from '@/components/shared/ui/facet-picker';
import { SearchBox } from '@/components/shared/ui/url-input';
import { capitalize, count } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import { LABEL_STATE_NAMES, type RegisterFacet, UNOWNED, USE_NAMES } from '@/engine/privacy/data-classes';
import { BASIS_NAMES } from '@/engine/privacy/evidence';
import type { RegisterPage } from '@/engine/reports/views/register-view';
import { useRegisterFilter } from './use-register-filter';

type PickedFacet = Exclude<RegisterFacet, 'class'>;

const namedIn = (names: Record<string, string>) => (value: string) =>
  (Object.hasOwn(names, value) && names[value]) || capitalize(value);

const FACET_LABELS: Record<PickedFacet, (value: string) => string> = {
  label: namedIn(LABEL_STATE_NAMES),
  evidence: namedIn(BASIS_NAMES),
  use: namedIn(USE_NAMES),
  platform: platformName,
  owner: (value) => (value === UNOWNED ? 'No owner' : value),
};

export function RegisterFilters({ page }: { page: RegisterPage }): ReactNode {
  const { filter, isNarrowed, setSearch, toggle, clear } = useRegisterFilter();
  return (
    <search className="flex flex-wrap items-center gap-1">
      <SearchBox
        label="Search columns and tables"
        className="mr-1 w-64"
        value={filter.search}
        onChange={setSearch}
      />
      {(['label', 'evidence', 'use', 'platform', 'owner'] as const).map((facet) => (
        <FacetPicker
          key={facet}
          label={capitalize(facet)}
          counts={page.facets[facet]}
          chosen={filter[facet]}
          nameOf={FACET_LABELS[facet]}
          onToggle={(value) => toggle(facet, value)}
        />
      ))}
      {isNarrowed && <Button onClick={clear}>Clear</Button>}
      <span role="status" className="ml-auto text-muted">
        {isNarrowed &&
          `Showing ${count(page.matching.columns, 'column')} in ${count(page.matching.tables, 'table')}`}
      </span>
    </search>
  );
}
