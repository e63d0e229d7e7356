import type { Node, NodeProps } from '@xyflow/react';
import clsx from 'clsx';
import { ChevronRight, Layers } from 'lucide-react';
import type { ReactNode } from 'react';
import { PlatformMark } from '@/components/shared/platform-mark';
import { formatNumber } from '@/engine/base/prose';
import type { Card } from '@/engine/reports/views/graph-view';
import { CARD, GROUP, headerHeightOf, mosaicHeightOf, type Size } from './geometry';
import { useGraph } from './graph-context';
import { describeSize, type Group, sizeOf } from './groups';
import { inkOf, type Tally, tallyOf, tintOf } from './marks';
import { Mosaic } from './mosaic';
import { CardLink, HANDLES, MarkIcon, NodeName, NodeNote, RowName } from './node-parts';

// React Flow styles a node of the type `group` itself.
export type GroupNodeType = Node<{ group: Group }, 'folder'>;

const COUNT_WIDTH = 38;
/** How many of the most urgent marks get a number. The tooltip has them all. */
const MAX_COUNTS = 2;

export function GroupNode({ data: { group }, width = GROUP.minWidth }: NodeProps<GroupNodeType>): ReactNode {
  const { colouring, openGroup } = useGraph();
  const tally = tallyOf(group.cards, colouring);
  const size = `${sizeOf(group)} ${group.note}`.trim();
  const counts = tally.map(({ mark, amount }) => `${mark.name}: ${formatNumber(amount)}`);
  return (
    <div data-group className="group-card relative size-full rounded-lg bg-surface">
      {HANDLES}
      <button
        type="button"
        title={[group.name, size, ...counts].join('\n')}
        aria-label={`Open ${group.name}, ${size}. ${counts.join(', ')}`}
        onClick={() => openGroup(group)}
        style={{ height: headerHeightOf(group) }}
        className="group flex w-full items-center gap-2 px-2.5 text-left -outline-offset-2 after:absolute after:inset-0"
      >
        {group.platform === null ? (
          <Layers className="m-1 size-4! text-muted" />
        ) : (
          <PlatformMark platform={group.platform} kind="dataset" />
        )}
        <span className="grid min-w-0 flex-1">
          <NodeName name={group.name} />
          <NodeNote first={describeSize(group)} second={group.note} />
        </span>
        <ChevronRight className="-mx-1 text-muted group-hover:text-accent" />
      </button>
      {group.listed.map((card) => (
        <ListedCard key={card.urn} card={card} />
      ))}
      {mosaicHeightOf(group) > 0 && (
        <div className={clsx('px-2.5', group.listed.length > 0 && 'pt-1')}>
          <Counts tally={tally} width={width - 2 * GROUP.padding} height={mosaicHeightOf(group)} />
        </div>
      )}
    </div>
  );
}

function Counts({ tally, width, height }: { tally: Tally } & Size): ReactNode {
  const counted = tally.filter(({ mark }) => mark.icon).slice(0, MAX_COUNTS);
  const isStacked = height >= 2 * CARD.line;
  const taken = COUNT_WIDTH * (isStacked ? Math.min(counted.length, 1.25) : counted.length);
  return (
    <div aria-hidden className="flex justify-between">
      <Mosaic tally={tally} width={width - taken} height={height} />
      <div
        className={clsx(
          'flex items-end gap-x-1.5 self-start font-medium text-xs tabular-nums',
          isStacked && 'flex-col',
        )}
      >
        {counted.map(({ mark, amount }) => (
          <span key={mark.name} className="flex items-center gap-0.5">
            {formatNumber(amount)}
            {mark.icon && <mark.icon className="size-3!" style={{ color: inkOf(mark) }} />}
          </span>
        ))}
      </div>
    </div>
  );
}

function ListedCard({ card }: { card: Card }): ReactNode {
  const { colouring } = useGraph();
  const mark = colouring.markOf(card);
  return (
    <CardLink
      card={card}
      style={{ height: CARD.row, background: tintOf(mark) }}
      className="relative flex items-center gap-1.5 px-2.5 -outline-offset-2 hover:underline"
    >
      <RowName name={card.qualifier ? `${card.name} (${card.qualifier})` : card.name} />
      <MarkIcon mark={mark} />
    </CardLink>
  );
}
