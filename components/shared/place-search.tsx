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
  const [highlighted, setHighlighted] = useState('');
  const { data, error } = useQuery(
    useTRPC().graph.search.queryOptions({ catalogId, text }, { placeholderData: keepPreviousData }),
  );
  const keys = data?.hits.map((hit) => placeKey(placeOfHit(hit))) ?? [];
  const choose = (hit: SearchHit): void => {
    if (onChoose) onChoose(placeOfHit(hit));
    else router.push(routesOf(catalogId).lineage(placeOfHit(hit)));
    onChosen?.();
  };

  return (
    <Command
      label={LABEL}
      shouldFilter={false}
      value={keys.includes(highlighted) ? highlighted : (keys[0] ?? '')}
      onValueChange={setHighlighted}
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="size-4 text-muted" />
        <Command.Input
          autoFocus
          placeholder={`${LABEL}, such as “email”`}
          maxLength={1000}
          value={typed ?? text}
          onBlur={() => setTyped(null)}
          onValueChange={(next) => {
            setTyped(next);
            setText(next);
            setHighlighted('');
          }}
          className="h-12 min-w-0 flex-1 text-[15px] outline-none"
        />
      </div>
      <Command.List label="Results" className="max-h-[52vh] overflow-y-auto p-1.5" hidden={keys.length === 0}>
        {data?.hits.map((hit, index) => (
          <Command.Item
            key={keys[index]}
            value={keys[index]}
            onSelect={() => choose(hit)}
            className={OPTION_CLASS}
          >
            <Hit hit={hit} />
          </Command.Item>
        ))}
      </Command.List>
      <p aria-live="polite" className="border-t px-4 py-2 text-muted text-xs first:border-0">
        {error ? explainError(error) : footnote(text, data)}
      </p>
    </Command>
  );
}

function footnote(text: string, result: { hits: unknown[]; total: number } | undefined): string {
  if (!result) return 'Loading the graph…';
  if (text.trim() === '')
    return 'These assets have the most downstream assets. Type to search names, labels and platforms.';
  if (result.total === 0) return 'Nothing matches. Try a shorter word.';
  const matches = count(result.total, 'match', 'matches');
  return result.total > result.hits.length
    ? `The best ${result.hits.length} of ${matches}. Add a word to narrow them.`
    : matches;
}

function Hit({ hit: { asset, column, reach } }: { hit: SearchHit }): ReactNode {
  return (
    <>
      <PlatformMark {...asset} />
      <span className="grid min-w-0 flex-1">
        <span className="truncate leading-4">
          {column && <span className="text-muted">{asset.name}.</span>}
          <span className="font-medium">{column?.name ?? asset.name}</span>
        </span>
        <span className="truncate text-muted text-xs">{describeAsset(asset)}</span>
      </span>
      {column?.label?.meaning === 'personal' && (
        <Chip icon={ShieldCheck} tone="good">
          {column.label.name}
        </Chip>
      )}
      <span className="w-28 shrink-0 text-right text-muted text-xs max-md:hidden">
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
