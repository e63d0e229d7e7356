import { ShieldCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { cardsOf, isGroup } from './groups';
import { LinkStroke } from './link-edge';
import { AFFECTED, type Colouring, tallyOf } from './marks';
import { MarkKey } from './mosaic';
import type { Flow, Scene } from './scene';

type Look = Pick<Flow, 'kind' | 'state' | 'effect'>;

const ENTRIES: (Look & { name: string })[] = [
  { name: 'Column lineage', kind: 'copy', state: 'lit' },
  { name: 'Computed', kind: 'transform', state: 'lit' },
  { name: 'Filters, joins or groups rows', kind: 'indirect', state: 'lit' },
  { name: 'Table-level lineage', kind: 'table', state: 'lit' },
  { name: 'Several edges', kind: 'bundle', state: 'lit' },
  { name: 'Steps not shown', kind: 'omitted', state: 'lit' },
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

interface LegendProps {
  scene: Scene;
  colouring: Colouring;
  hasFlags: boolean;
}

/** Explains only what the graph shows. */
export function Legend({ scene: { parts, detailed, flows }, colouring, hasFlags }: LegendProps): ReactNode {
  const used = new Set(flows.map(entryFor));
  const lines = ENTRIES.filter((entry) => used.has(entry));
  const rows = [...detailed].flatMap(cardsOf).flatMap((card) => card.rows);
  const hasLabels = rows.some(({ label }) => label && label.meaning !== 'not-personal');
  // A card alone shows only a mark that has an icon.
  const coloured = parts
    .filter((part) => isGroup(part) || (!detailed.has(part) && colouring.markOf(part).icon))
    .flatMap(cardsOf);
  const marks = tallyOf(coloured, colouring).map(({ mark }) => mark);
  const keyFor = (name: string): ReactNode => {
    const mark = marks.find((one) => one.name === name);
    return mark ? <MarkKey mark={mark} /> : name;
  };
  return (
    <ul
      aria-label="Legend"
      className="flex flex-1 flex-wrap items-center gap-x-4 *:flex *:items-center *:gap-1.5 max-md:basis-full"
    >
      {marks
        .filter((mark) => !lines.some(({ name }) => name === mark.name))
        .map((mark) => (
          <li key={mark.name}>
            <MarkKey mark={mark} />
          </li>
        ))}
      {lines.map(({ name, ...look }) => (
        <li key={name}>
          <svg aria-hidden="true" width={28} height={10} className="pointer-events-none">
            <LinkStroke {...look} weight={6} path="M0,5 H26" end={{ x: 28, y: 5 }} />
          </svg>
          {keyFor(name)}
        </li>
      ))}
      {hasLabels && (
        <li>
          <ShieldCheck className="size-3 text-good" /> Labelled personal
        </li>
      )}
      {hasFlags && !marks.includes(AFFECTED) && (
        <li>
          <TriangleAlert className="size-3 text-high" /> Affected
        </li>
      )}
    </ul>
  );
}
