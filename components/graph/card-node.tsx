import type { Node, NodeProps } from '@xyflow/react';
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
import { CARD, headerHeightOf } from './geometry';
import { useGraph } from './graph-context';
import { tintOf } from './marks';
import { CardLink, HANDLES, MarkIcon, NodeName, NodeNote } from './node-parts';
import { OtherColumns } from './other-columns';
import { UnconnectedCard } from './unconnected-card';

export type CardNodeType = Node<{ card: Card; isDetailed: boolean; litColumns: ReadonlySet<string> }, 'card'>;

export function CardNode({ data: { card, isDetailed, litColumns } }: NodeProps<CardNodeType>): ReactNode {
  const { focus, flagged, colouring, openCard, toggleCard } = useGraph();
  const isOpen = openCard === card.urn;
  const Chevron = isOpen ? ChevronUp : ChevronDown;
  const others = card.columnCount - card.rows.length;
  const mark = colouring.markOf(card);
  const ring =
    (flagged?.has(card.urn) && 'ring-2 ring-high') ||
    (card.effect && (isDetailed || mark.isHollow) && EFFECT_LOOKS[card.effect].ring) ||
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
        // With no rows to say it, the card itself takes the colour of its mark.
        style={{ background: isDetailed ? undefined : tintOf(mark) }}
      >
        <div style={{ height: headerHeightOf(card) }} className="flex items-center gap-0.5 pr-1.5">
          <CardTitle card={card} />
          {isDetailed && flagged?.has(card.urn) && <span className="sr-only">Affected</span>}
          {isDetailed && card.effect && <EffectIcon effect={card.effect} />}
          {!isDetailed && <MarkIcon mark={mark} />}
          {!isDetailed && card.columnCount > 0 && (
            <button
              type="button"
              title="Show its columns"
              aria-label={`Columns of ${card.name}`}
              aria-expanded={isOpen}
              onClick={() => toggleCard(card.urn)}
              className="-mr-1.5 self-stretch pr-1.5 pl-1 text-muted -outline-offset-2 hover:text-accent"
            >
              <Chevron />
            </button>
          )}
        </div>
        {isDetailed &&
          card.rows.map((row) => (
            <ColumnRow key={row.name} asset={card.urn} row={row} isLit={litColumns.has(row.name)} />
          ))}
        {isDetailed && others > 0 && (
          <button
            type="button"
            aria-expanded={isOpen}
            onClick={() => toggleCard(card.urn)}
            style={{ height: CARD.footer }}
            className="flex w-full items-center justify-between px-2.5 text-muted text-xs -outline-offset-2 hover:bg-hover"
          >
            {count(others, card.rows.length > 0 ? 'more column' : 'column')}
            <Chevron className="size-3" />
          </button>
        )}
      </div>
      {isDetailed && <FindingBadge card={card} />}
      <ExpandButton card={card} direction="upstream" hidden={card.moreUpstream} />
      <ExpandButton card={card} direction="downstream" hidden={card.moreDownstream} />
      {isOpen && <OtherColumns card={card} listsLit={!isDetailed} />}
    </div>
  );
}

function CardTitle({ card }: { card: Card }): ReactNode {
  const [first = '', second] = notesOf(card);
  return (
    <CardLink
      card={card}
      className="group flex min-w-0 flex-1 items-center gap-2 self-stretch pl-2.5 -outline-offset-2"
    >
      <span className={clsx(!card.lit && 'opacity-50')}>
        <PlatformMark {...card} />
      </span>
      <span className="grid min-w-0 flex-1">
        <NodeName name={card.name} className={card.presence === 'removed' && 'line-through'} />
        <NodeNote first={first} second={second && `· ${second}`} />
      </span>
    </CardLink>
  );
}

/** The logo names the platform, so what tells namesakes apart comes first, unless the asset is gone. */
function notesOf(card: Card): string[] {
  if (card.isOpaque) return ['Lineage unknown'];
  const notes = [card.shortLocation, describeAsset({ ...card, location: '' })].filter(Boolean);
  return card.presence === 'live' ? notes : notes.toReversed();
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
