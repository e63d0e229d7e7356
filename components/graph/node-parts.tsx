import { Handle, Position } from '@xyflow/react';
import clsx from 'clsx';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';
import { describeAsset } from '@/components/shared/asset-link';
import type { Card } from '@/engine/reports/views/graph-view';
import { linesOf } from './geometry';
import { useGraph } from './graph-context';
import { inkOf, type Mark } from './marks';

/** React Flow draws an edge only between handles. The layout decides where it really runs. */
export const HANDLES = (
  <>
    <Handle type="target" position={Position.Left} isConnectable={false} className="invisible" />
    <Handle type="source" position={Position.Right} isConnectable={false} className="invisible" />
  </>
);

export function CardLink({
  card,
  ...link
}: { card: Card } & Omit<ComponentProps<typeof Link>, 'href'>): ReactNode {
  const { hrefOf } = useGraph();
  const title = `${card.name}\n${describeAsset(card)}`;
  return <Link href={hrefOf(card.urn)} prefetch={false} draggable={false} title={title} {...link} />;
}

/** A whole name, on the lines that the layout made room for. */
export function NodeName({ name, className }: { name: string; className?: string | false }): ReactNode {
  return (
    <span
      data-name
      className={clsx('truncate whitespace-pre! font-semibold leading-4 group-hover:underline', className)}
    >
      {linesOf(name).join('\n')}
    </span>
  );
}

const KEPT_END = 12;

/** A name on one line. If it must be cut it loses its middle, since the end often tells it from its neighbours. */
export function RowName({ name }: { name: string }): ReactNode {
  const letters = [...name];
  return (
    <span className="flex min-w-0 flex-1">
      <span className="sr-only">{name}</span>
      <span
        aria-hidden
        className="truncate whitespace-pre! after:content-[attr(data-text)]"
        data-text={letters.slice(0, -KEPT_END).join('')}
      />
      <span
        aria-hidden
        className="whitespace-pre after:content-[attr(data-text)]"
        data-text={letters.slice(-KEPT_END).join('')}
      />
    </span>
  );
}

export function MarkIcon({ mark }: { mark: Mark }): ReactNode {
  return mark.icon && <mark.icon role="img" aria-label={mark.name} style={{ color: inkOf(mark) }} />;
}

/** The line under a name. The second text gives way where both do not fit, by wrapping out of sight. */
export function NodeNote({ first, second }: { first: string; second?: string | false }): ReactNode {
  return (
    <span className="flex h-4 min-w-0 flex-wrap gap-x-1 overflow-hidden whitespace-nowrap text-muted text-xs">
      <span className="truncate">{first}</span> {second && <span>{second}</span>}
    </span>
  );
}
