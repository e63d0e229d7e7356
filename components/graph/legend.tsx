import { ShieldCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Link } from '@/engine/reports/views/graph-view';
import type { FoldedView } from './fold';
import { LinkStroke } from './link-edge';

type Look = Pick<Link, 'kind' | 'state' | 'effect'>;

const ENTRIES: (Look & { name: string })[] = [
  { name: 'Column lineage', kind: 'copy', state: 'lit' },
  { name: 'Computed', kind: 'transform', state: 'lit' },
  { name: 'Filters, joins or groups rows', kind: 'indirect', state: 'lit' },
  { name: 'Table-level lineage', kind: 'table', state: 'lit' },
  { name: 'Hard break', kind: 'copy', state: 'lit', effect: 'hard-break' },
  { name: 'Silent break', kind: 'copy', state: 'lit', effect: 'silent-break' },
  { name: 'Unconfirmed', kind: 'dangling', state: 'unconfirmed' },
  { name: 'To a platform not in the catalog', kind: 'dark', state: 'unconfirmed' },
  { name: 'Off the path', kind: 'table', state: 'dimmed' },
];

function entryFor({ kind, state, effect }: Look): Look | undefined {
  if (effect && state === 'lit') return ENTRIES.find((entry) => entry.effect === effect);
  const candidates = ENTRIES.filter((entry) => entry.state === state);
  return candidates.find((entry) => entry.kind === kind) ?? candidates[0];
}

/** Explains only what the graph shows. */
export function Legend({ view, hasFlags }: { view: FoldedView; hasFlags: boolean }): ReactNode {
  const used = new Set(view.links.map(entryFor));
  const hasLabels = view.cards.some(({ rows }) =>
    rows.some(({ label }) => label && label.meaning !== 'not-personal'),
  );
  return (
    <ul
      aria-label="Legend"
      className="flex flex-1 flex-wrap max-md:basis-full items-center gap-x-4 *:flex *:items-center *:gap-1.5"
    >
      {ENTRIES.filter((entry) => used.has(entry)).map(({ name, ...look }) => (
        <li key={name}>
          <svg aria-hidden="true" width={28} height={10} className="pointer-events-none">
            <LinkStroke {...look} path="M0,5 H26" end={{ x: 28, y: 5 }} />
          </svg>
          {name}
        </li>
      ))}
      {hasLabels && (
        <li>
          <ShieldCheck className="size-3 text-good" /> Labelled personal
        </li>
      )}
      {hasFlags && (
        <li>
          <TriangleAlert className="size-3 text-high" /> Affected
        </li>
      )}
    </ul>
  );
}
