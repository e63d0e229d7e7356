import type { ReactNode } from 'react';
import { Capped } from '@/components/shared/ui/capped';
import { Section } from '@/components/shared/ui/section';
import type { Comparison, Segment } from '@/engine/findings/finding';

/** Two derivations, each followed to its root columns, with what differs marked. */
export function SideBySide({ comparisons }: { comparisons: readonly Comparison[] }): ReactNode {
  return (
    <Section
      title="Side by side"
      aside="Both are traced upstream to their source columns. Differences in meaning are highlighted."
    >
      <Capped items={comparisons} max={1}>
        {(shown) => (
          <div className="space-y-3">
            {shown.map((comparison, index) => (
              <ComparisonTable key={index} {...comparison} />
            ))}
          </div>
        )}
      </Capped>
    </Section>
  );
}

function ComparisonTable({ title, sides, rows }: Comparison): ReactNode {
  return (
    <div className="overflow-hidden rounded-lg border">
      <table
        aria-label={`${title}, side by side`}
        className="w-full table-fixed text-left [&_:is(td,th)]:wrap-anywhere [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-2"
      >
        <thead className="border-b bg-canvas">
          <tr>
            <th scope="col" className="w-36 font-semibold">
              {title}
            </th>
            {sides.map((side) => (
              <th key={side} scope="col" className="border-l font-medium">
                {side}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {rows.map(({ label, cells }, index) => {
            const differs = cells.flat().some(({ isMarked }) => isMarked);
            return (
              <tr key={index} className="align-top">
                <th
                  scope="row"
                  className={differs ? 'font-semibold text-critical' : 'font-normal text-muted'}
                >
                  {label}
                  {differs && ' differs'}
                </th>
                {cells.map((segments, side) => (
                  <td key={side} className="border-l">
                    <Cell segments={segments} />
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

function Cell({ segments }: { segments: readonly Segment[] }): ReactNode {
  if (segments.length === 0) return <span className="text-muted italic">None</span>;
  return (
    <code className="font-mono text-xs leading-5">
      {segments.map(({ text, isMarked }, index) =>
        isMarked ? (
          <mark
            key={index}
            className="rounded-sm bg-critical-soft px-0.5 font-semibold text-critical underline decoration-2 underline-offset-3"
          >
            {text}
          </mark>
        ) : (
          text
        ),
      )}
    </code>
  );
}
