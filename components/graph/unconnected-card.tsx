import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Card } from '@/engine/reports/views/graph-view';

/** A platform that may hold consumers, and that the catalog cannot see into. */
export function UnconnectedCard({ card }: { card: Card }): ReactNode {
  return (
    <div
      title={`${card.name}\n${card.location}`}
      className="dark-card flex size-full items-center gap-2 rounded-lg px-2.5 text-white ring-1 ring-zinc-500"
    >
      <Unplug className="mx-1" />
      <span className="grid min-w-0">
        <span className="truncate font-semibold leading-4">{card.name}</span>
        <span className="truncate text-xs text-zinc-300">{card.location}</span>
      </span>
    </div>
  );
}
