import { useQuery } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { describeAsset } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { SearchDialog } from '@/components/shared/place-search';
import { PlatformMark } from '@/components/shared/platform-mark';
import { Button } from '@/components/shared/ui/button';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { groupBy } from '@/engine/base/collections';
import type { Place } from '@/engine/catalog/place';
import type { SubjectStart } from '@/engine/reports/views/subject-view';

export function ChooseStart({ onChoose }: { onChoose(place: Place): void }): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(useTRPC().privacy.subjectStarts.queryOptions({ catalogId }));
  const [isSearching, setIsSearching] = useState(false);
  const search = (
    <Button onClick={() => setIsSearching(true)}>
      <Search /> Search for another
    </Button>
  );
  return (
    <div className="mx-auto max-w-2xl space-y-8 px-6 pt-12 pb-8">
      <div className="space-y-2 text-center">
        <h2 className="font-semibold text-2xl tracking-tight">Where is this person's data?</h2>
        <p className="text-muted">
          For a request to see it or erase it. Choose a table of people and what identifies one, and get a
          statement for each table that holds their rows. Lineament never asks who the person is, and runs
          nothing.
        </p>
      </div>
      <Section title="Tables of people" aside={search}>
        <Loaded query={query}>{(starts) => <Suggestions starts={starts} />}</Loaded>
      </Section>
      {isSearching && (
        <SearchDialog catalogId={catalogId} onChoose={onChoose} onClose={() => setIsSearching(false)} />
      )}
    </div>
  );
}

function Suggestions({ starts }: { starts: readonly SubjectStart[] }): ReactNode {
  const { routes } = useCatalog();
  if (starts.length === 0)
    return (
      <p className="rounded-lg border p-4 text-muted">
        No table is named after people and has a key for them. Search for the one that you mean.
      </p>
    );
  return (
    <ul className={BOX_CLASS}>
      {[...groupBy(starts, ({ asset }) => asset.urn).values()].flat().map(({ asset, column }) => (
        <li key={`${asset.urn} ${column}`}>
          <Link
            href={routes.subject({ asset: asset.urn, column })}
            className="flex items-center gap-2.5 px-3 py-2 -outline-offset-2 hover:bg-hover"
          >
            <PlatformMark {...asset} />
            <span className="grid min-w-0 flex-1">
              <span className="truncate font-medium leading-4">{asset.name}</span>
              <span className="truncate text-muted text-xs">{describeAsset(asset)}</span>
            </span>
            <span className="truncate text-muted">
              by <span className="font-medium text-ink">{column}</span>
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
