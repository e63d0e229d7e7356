import type { Edge, EdgeProps } from '@xyflow/react';
import type { ReactNode } from 'react';
import type { Link } from '@/engine/reports/views/graph-view';
import type { Point } from './geometry';

interface Stroke extends Pick<Link, 'kind' | 'state' | 'effect'> {
  path: string;
  end: Point;
  isMoving?: boolean;
  isChosen?: boolean;
}

export type LinkEdgeType = Edge<{ stroke: Stroke; link?: Link }, 'link'>;

export function LinkEdge({ data, selected }: EdgeProps<LinkEdgeType>): ReactNode {
  return data && <LinkStroke {...data.stroke} id={data.link?.id} isChosen={selected} />;
}

/** The legend draws its samples with this too, so the two cannot drift apart. */
export function LinkStroke({
  id,
  path,
  end,
  kind,
  state,
  effect,
  isMoving,
  isChosen,
}: Stroke & { id?: string }): ReactNode {
  return (
    <g
      className="link"
      data-link={id}
      data-kind={kind}
      data-state={state}
      data-effect={effect}
      data-chosen={isChosen}
    >
      <path d={path} stroke="transparent" strokeWidth={14} />
      <path d={path} className="link-line" />
      {isMoving && <path d={path} className="link-flow" />}
      <path
        d={
          kind === 'indirect'
            ? `M${end.x - 2},${end.y} l-4,4 l-4,-4 l4,-4 z`
            : `M${end.x - 6},${end.y - 3.5} l4,3.5 l-4,3.5`
        }
        className="link-head"
      />
    </g>
  );
}
