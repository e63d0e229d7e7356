import { ChevronRight } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useOnChange } from '@/components/shared/ui/use-on-change';
import { type Group, sizeOf } from './groups';

/** Says which group is open, and leads back out of it. */
export function GroupTrail({
  trail,
  onChange,
}: {
  trail: readonly Group[];
  onChange(trail: Group[]): void;
}): ReactNode {
  const bar = useRef<HTMLElement>(null);
  // The button that was pressed is about to go, and would take the keyboard's place in the page with it.
  useOnChange(trail.length, () => {
    if (document.activeElement?.matches('body, [data-group] *')) bar.current?.focus({ preventScroll: true });
  });
  const current = trail.at(-1);
  return (
    <nav ref={bar} tabIndex={-1} aria-label="Opened groups" className="shrink-0 bg-canvas outline-none">
      {current && (
        <ol className="flex flex-wrap items-center gap-x-1 px-3 pt-2">
          {['Everything', ...trail.slice(0, -1).map(({ name }) => name)].map((name, depth) => (
            <li key={depth} className="flex items-center gap-1 text-muted">
              <button
                type="button"
                className="h-6 hover:text-ink hover:underline"
                onClick={() => onChange(trail.slice(0, depth))}
              >
                {name}
              </button>
              <ChevronRight />
            </li>
          ))}
          <li aria-current="location" className="wrap-anywhere">
            <span className="font-semibold">{current.name}</span>{' '}
            <span className="ml-1 text-muted">{sizeOf(current)}</span>
          </li>
        </ol>
      )}
    </nav>
  );
}
