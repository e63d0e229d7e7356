import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import clsx from 'clsx';
import { ChevronDown, ChevronUp } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { describeAsset } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { PlatformMark } from '@/components/shared/platform-mark';
import { SEVERITY_LOOKS } from '@/components/shared/severity-chip';
import { TONES } from '@/components/shared/ui/chip';
import { count, formatNumber } from '@/engine/base/prose';
import type { Card } from '@/engine/reports/views/graph-view';
import type { Direction } from '@/engine/reports/views/lineage-view';
import { ColumnRow } from './column-row';
import { EFFECT_LOOKS, EffectIcon } from './effect-looks';
import type { Fold } from './fold';
import { CARD } from './geometry';
import { useGraph } from './graph-context';
import { OtherColumns } from './other-columns';
import { UnconnectedCard } from './unconnected-card';

export type CardNodeType = Node<{ card: Card; litColumns: ReadonlySet<string> }, 'card'>;
export type FoldNodeType = Node<{ fold: Fold }, 'fold'>;

/** React Flow draws an edge only between handles. The layout decides where it really runs. */
const HANDLES = (
  <>
    <Handle type="target" position={Position.Left} isConnectable={false} className="invisible" />
    <Handle type="source" position={Position.Right} isConnectable={false} className="invisible" />
  </>
);

export function CardNode({ data: { card, litColumns } }: NodeProps<CardNodeType>): ReactNode {
  const { routes } = useCatalog();
  const { focus, flagged, openCard, toggleCard } = useGraph();
  const isOpen = openCard === card.urn;
  const others = card.columnCount - card.rows.length;
  const isFlagged = flagged?.has(card.urn);
  const ring =
    (isFlagged && 'ring-2 ring-high') ||
    (card.effect && EFFECT_LOOKS[card.effect].ring) ||
    (focus?.asset === card.urn ? 'ring-2 ring-accent' : 'ring-1 ring-line-strong');
  if (card.isDark) {
    return (
      <>
        {HANDLES}
        <UnconnectedCard card={card} />
      </>
    );
  }
  return (
    <div className="relative size-full">
      {HANDLES}
      <div
        className={clsx(
          'size-full overflow-hidden rounded-lg',
          card.lit ? 'bg-surface shadow-sm' : 'bg-canvas text-muted',
          ring,
        )}
      >
        <Link
          href={routes.asset(card.urn)}
          prefetch={false}
          draggable={false}
          title={`${card.name}\n${describeAsset(card)}`}
          style={{ height: CARD.header }}
          className="group flex items-center gap-2 px-2.5 -outline-offset-2"
        >
          <span className={clsx(!card.lit && 'opacity-50')}>
            <PlatformMark {...card} />
          </span>
          <span className="grid min-w-0 flex-1">
            <span
              className={clsx(
                'truncate font-semibold leading-4 group-hover:underline',
                card.presence === 'removed' && 'line-through',
              )}
            >
              {card.name}
            </span>
            <span className="truncate text-muted text-xs">
              {card.isOpaque ? 'Lineage unknown' : describeAsset({ ...card, location: card.shortLocation })}
            </span>
          </span>
          {isFlagged && <span className="sr-only">Affected</span>}
          {card.effect && <EffectIcon effect={card.effect} />}
        </Link>
        {card.rows.map((row) => (
          <ColumnRow key={row.name} asset={card.urn} row={row} isLit={litColumns.has(row.name)} />
        ))}
        {others > 0 && (
          <button
            type="button"
            aria-expanded={isOpen}
            onClick={() => toggleCard(card.urn)}
            style={{ height: CARD.footer }}
            className="flex w-full items-center justify-between px-2.5 text-muted text-xs -outline-offset-2 hover:bg-hover"
          >
            {count(others, card.rows.length > 0 ? 'more column' : 'column')}
            {isOpen ? <ChevronUp className="size-3" /> : <ChevronDown className="size-3" />}
          </button>
        )}
      </div>
      <FindingBadge card={card} />
      <ExpandButton card={card} direction="upstream" hidden={card.moreUpstream} />
      <ExpandButton card={card} direction="downstream" hidden={card.moreDownstream} />
      {isOpen && <OtherColumns card={card} />}
    </div>
  );
}

function FindingBadge({ card }: { card: Card }): ReactNode {
  const { routes } = useCatalog();
  const badge = useGraph().badges.get(card.urn);
  if (!badge) return null;
  const { icon: Icon, tone } = SEVERITY_LOOKS[badge.severity];
  const label = `${count(badge.count, 'finding')} on ${card.name}, the worst ${badge.severity}`;
  return (
    <Link
      href={routes.asset(card.urn)}
      prefetch={false}
      title={label}
      aria-label={label}
      className={clsx(
        'absolute -top-2.5 right-2 flex h-4.5 items-center gap-1 rounded-full px-1.5 font-semibold text-xs ring-1 ring-current/40',
        TONES[tone],
      )}
    >
      <Icon className="size-2.5" /> {badge.count}
    </Link>
  );
}

function ExpandButton({
  card,
  direction,
  hidden,
}: {
  card: Card;
  direction: Direction;
  hidden: number;
}): ReactNode {
  const { expand } = useGraph();
  if (!expand || hidden === 0) return null;
  const label = `Show ${formatNumber(hidden)} more ${direction} of ${card.name}`;
  return (
    <button
      type="button"
      title={label}
      aria-label={label}
      onClick={() => expand(card.urn, direction)}
      className={clsx(
        'absolute -bottom-2 h-4.5 min-w-5 rounded-full bg-surface px-1 text-[11px] text-muted leading-none ring-1 ring-line-strong hover:text-accent hover:ring-accent',
        direction === 'upstream' ? '-left-2.5' : '-right-2.5',
      )}
    >
      +{hidden > 99 ? '99' : hidden}
    </button>
  );
}

export function FoldNode({ data: { fold } }: NodeProps<FoldNodeType>): ReactNode {
  const { unfold } = useGraph();
  return (
    <>
      {HANDLES}
      <button
        type="button"
        onClick={() => unfold(fold)}
        className="size-full rounded-lg border border-accent border-dashed bg-surface font-medium text-accent hover:bg-accent-soft"
      >
        + {formatNumber(fold.count)} more
      </button>
    </>
  );
}
