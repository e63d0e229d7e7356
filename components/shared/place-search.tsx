import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { Search, ShieldCheck } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { count } from '@/engine/base/prose';
import { type Place, placeKey } from '@/engine/catalog/place';
import type { SearchHit } from '@/engine/reports/views/search';
import { explainError, useTRPC } from './api/trpc';
import { describeAsset } from './asset-link';
import { PlatformMark } from './platform-mark';
import { routesOf } from './routes';
import { Chip } from './ui/chip';
import { Dialog } from './ui/dialog';
import { OPTION_CLASS } from './ui/picker';
import { useTypedText } from './ui/url-input';
import { useSearchChoice } from './ui/use-search-choice';

const LABEL = 'Search for an asset or a column';

const placeOfHit = ({ asset, column }: SearchHit): Place => ({
  asset: asset.urn,
  column: column?.name ?? null,
});

interface PlaceSearchProps {
  catalogId: string;
  text: string;
  setText(text: string): void;
  onChosen?(): void;
  /** Without it, choosing a result lights its lineage. */
  onChoose?(place: Place): void;
}

export function PlaceSearch({ catalogId, text, setText, onChosen, onChoose }: PlaceSearchProps): ReactNode {
  const router = useRouter();
  const [typed, setTyped] = useTypedText();
  const shown = typed ?? text;
  const { data, error, isPending, isPlaceholderData } = useQuery(
    useTRPC().graph.search.queryOptions({ catalogId, text: shown }, { placeholderData: keepPreviousData }),
  );
  const hits = new Map(data?.hits.map((hit) => [placeKey(placeOfHit(hit)), hit]));
  const choose = (key: string): void => {
    const hit = hits.get(key);
    if (!hit) return;
    if (onChoose) onChoose(placeOfHit(hit));
    else router.push(routesOf(catalogId).lineage(placeOfHit(hit)));
    onChosen?.();
  };
  const isCurrent = !isPending && !isPlaceholderData;
  const command = useSearchChoice({ text: shown, values: [...hits.keys()], isCurrent, onChoose: choose });

  return (
    <Command label={LABEL} {...command}>
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="size-4 text-muted" />
        <Command.Input
          autoFocus
          placeholder={`${LABEL}, such as “email”`}
          maxLength={1000}
          value={shown}
          onBlur={() => setTyped(null)}
          onValueChange={(next) => {
            setTyped(next);
            setText(next);
          }}
          className="h-12 min-w-0 flex-1 text-[15px] outline-none"
        />
      </div>
      <Command.List label="Results" className="max-h-[52vh] overflow-y-auto p-1.5" hidden={hits.size === 0}>
        {[...hits].map(([key, hit]) => (
          <Command.Item key={key} value={key} onSelect={() => choose(key)} className={OPTION_CLASS}>
            <Hit hit={hit} />
          </Command.Item>
        ))}
      </Command.List>
      <p aria-live="polite" className="border-t px-4 py-2 text-muted text-xs first:border-0">
        {error ? explainError(error) : footnote(shown, isCurrent ? data : undefined)}
      </p>
    </Command>
  );
}

function footnote(text: string, result: { hits: unknown[]; total: number } | undefined): string {
  if (!result) return 'Searching…';
  if (text.trim() === '')
    return 'These assets have the most downstream assets. Type to search names, descriptions, labels and platforms.';
  if (result.total === 0) return 'Nothing matches. Try a shorter word.';
  const matches = count(result.total, 'match', 'matches');
  return result.total > result.hits.length
    ? `The best ${result.hits.length} of ${matches}. Add a word to narrow them.`
    : matches;
}

function Hit({ hit: { asset, column, description, reach } }: { hit: SearchHit }): ReactNode {
  return (
    <>
      <PlatformMark {...asset} />
      <span className="grid min-w-0 flex-1">
        <span className="wrap-anywhere leading-4">
          {column && <span className="text-muted">{asset.name}.</span>}
          <span className="font-medium">{column?.name ?? asset.name}</span>
        </span>
        <span className="truncate text-muted text-xs">{describeAsset(asset)}</span>
        {description && <span className="wrap-anywhere line-clamp-2 text-muted text-xs">{description}</span>}
      </span>
      {column?.label?.meaning === 'personal' && (
        <Chip icon={ShieldCheck} tone="good">
          {column.label.name}
        </Chip>
      )}
      <span className="w-28 shrink-0 text-right text-muted text-xs max-sm:hidden">
        {reach > 0 && `feeds ${count(reach, 'asset')}`}
      </span>
    </>
  );
}

export function SearchDialog({
  onClose,
  ...search
}: Pick<PlaceSearchProps, 'catalogId' | 'onChoose'> & { onClose(): void }): ReactNode {
  const [text, setText] = useState('');
  return (
    <Dialog isBare title={LABEL} description="Type to search, then choose a result." onClose={onClose}>
      <PlaceSearch {...search} text={text} setText={setText} onChosen={onClose} />
    </Dialog>
  );
}
