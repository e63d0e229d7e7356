import { ChevronsUpDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCatalog } from '@/components/shared/catalog-context';
import { SearchDialog } from '@/components/shared/place-search';
import { INPUT_CLASS } from '@/components/shared/ui/field';
import type { Place } from '@/engine/catalog/place';

interface PlaceFieldProps {
  label: string;
  /** Of what is chosen. */
  name: string | null;
  onChange(place: Place): void;
}

export function PlaceField({ label, name, onChange }: PlaceFieldProps): ReactNode {
  const { catalogId } = useCatalog();
  const [isSearching, setIsSearching] = useState(false);

  return (
    <div className="space-y-1">
      <p className="font-medium">{label}</p>
      <button
        type="button"
        aria-label={`${label}: ${name ?? 'Search'}`}
        className={`${INPUT_CLASS} flex items-center gap-2 text-left`}
        onClick={() => setIsSearching(true)}
      >
        <span className="flex-1 truncate">{name ?? <span className="text-muted">Search…</span>}</span>
        <ChevronsUpDown className="text-muted" />
      </button>
      {isSearching && (
        <SearchDialog catalogId={catalogId} onChoose={onChange} onClose={() => setIsSearching(false)} />
      )}
    </div>
  );
}
