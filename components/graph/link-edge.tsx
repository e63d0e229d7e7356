import type { Edge, EdgeProps } from '@xyflow/react';
import type { CSSProperties, ReactNode } from 'react';
import { formatNumber } from '@/engine/base/prose';
import type { Route } from './layout';
import type { Flow } from './scene';

interface Stroke extends Route, Pick<Flow, 'kind' | 'state' | 'effect'> {
  /** How many links it stands for. */
  weight?: number;
  /** How many steps of a very long path it passes over. */
  omitted?: number;
  isMoving?: boolean;
  isChosen?: boolean;
}

export type LinkEdgeType = Edge<{ stroke: Stroke }, 'link'>;

const MAX_WIDTH = 9;

export function LinkEdge({ id, data, selected }: EdgeProps<LinkEdgeType>): ReactNode {
  return data && <LinkStroke {...data.stroke} id={id} isChosen={selected} />;
}

/** The legend draws its samples with this too, so the two cannot drift apart. */
export function LinkStroke({
  id,
  path,
  end,
  kind,
  state,
  effect,
  isBackward,
  weight = 1,
  omitted = 0,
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
      style={{ '--width': Math.min(MAX_WIDTH, 1 + 1.5 * Math.log2(weight + 1)) } as CSSProperties}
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
        transform={isBackward ? `rotate(180 ${end.x} ${end.y})` : undefined}
        className="link-head"
      />
      {omitted > 0 && (
        <text x={end.x - 3} y={end.y - 6} textAnchor="end" className="link-label">
          +{formatNumber(omitted)}
        </text>
      )}
    </g>
  );
}
