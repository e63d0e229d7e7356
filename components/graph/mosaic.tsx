import type { ReactNode } from 'react';
import type { Size } from './geometry';
import type { Mark, Tally } from './marks';

const MAX_PITCH = 11;
/** Smaller squares than this blur, so beyond it each stands for several assets. */
const MIN_PITCH = 4;

/** A square for each asset, the most urgent first. */
export function Mosaic({ tally, width, height }: { tally: Tally } & Size): ReactNode {
  const total = tally.reduce((sum, { amount }) => sum + amount, 0);
  const capacityOf = (rows: number): number => rows * Math.floor((width * rows) / height);
  let rows = Math.ceil(height / MAX_PITCH);
  while (capacityOf(rows) < total && height / (rows + 1) >= MIN_PITCH) rows++;
  const pitch = height / rows;
  // Shares are rounded up, so that a single critical finding among thousands keeps its square.
  const share = total > capacityOf(rows) ? (capacityOf(rows) - tally.length) / total : 1;
  let next = 0;
  return (
    <svg aria-hidden="true" width={width} height={height} className="shrink-0">
      {tally.map(({ mark, amount }) => {
        const squares = Array.from({ length: Math.ceil(amount * share) }, () => next++);
        const corners = squares.map((at): [number, number] => [
          Math.floor(at / rows) * pitch,
          (at % rows) * pitch,
        ]);
        return <Squares key={mark.name} mark={mark} corners={corners} side={pitch * 0.8} />;
      })}
    </svg>
  );
}

/** A mark's square and its icon, as a legend or a table shows them. */
export function MarkKey({ mark }: { mark: Mark }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1">
      <svg aria-hidden="true" width={10} height={10} className="shrink-0">
        <Squares mark={mark} corners={[[0, 0]]} side={10} />
      </svg>
      {mark.icon && <mark.icon className="size-3!" />}
      {mark.name}
    </span>
  );
}

function Squares({
  mark,
  corners,
  side,
}: {
  mark: Mark;
  corners: [number, number][];
  side: number;
}): ReactNode {
  // A stroke with round joins gives the corners their radius.
  const stroke = mark.isHollow ? Math.min(1.2, side / 5) : side / 3;
  const inner = side - stroke;
  return (
    <path
      d={corners
        .map(([x, y]) => `M${x + stroke / 2},${y + stroke / 2}h${inner}v${inner}h${-inner}z`)
        .join('')}
      fill={mark.isHollow ? 'none' : mark.colour}
      stroke={mark.colour}
      strokeWidth={stroke}
      strokeLinejoin="round"
    />
  );
}
