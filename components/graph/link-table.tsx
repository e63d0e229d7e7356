import type { ReactNode } from 'react';
import { AssetLink, describeAsset } from '@/components/shared/asset-link';
import { Capped } from '@/components/shared/ui/capped';
import { Table } from '@/components/shared/ui/table';
import { truncate } from '@/engine/base/prose';
import { describeOmitted } from '@/engine/catalog/long-paths';
import type { Place } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import { toCsv } from '@/engine/reports/csv';
import type { GraphView } from '@/engine/reports/views/graph-view';
import { confidenceOf, kindName, originName } from './describe-link';

/** The graph's table twin: every link, drawn or not. */
export function LinkTable({ view }: { view: GraphView }): ReactNode {
  const cards = indexByUrn(view.cards);
  const cells = ({ asset, column }: Place): ReactNode => {
    const card = cards.get(asset);
    return (
      <>
        <td className="w-1/5">{card && <AssetLink asset={card} />}</td>
        <td className="w-[14%]">{column ?? <span className="text-muted">whole asset</span>}</td>
      </>
    );
  };
  if (view.links.length === 0) return <p className="p-4 text-muted">There are no edges to list.</p>;
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <Capped items={view.links} max={100}>
        {(links) => (
          <Table label="Edges" header={['From', 'From column', 'To', 'To column', 'How', 'Confidence']}>
            {links.map((link) => (
              <tr key={link.id}>
                {cells(link.from)}
                {cells(link.to)}
                <td>
                  {kindName(link)}
                  {link.expression && <code className="block text-xs">{truncate(link.expression, 300)}</code>}
                  <p className="text-muted text-xs">
                    {[originName(link), link.via, link.state === 'dimmed' && 'off the path']
                      .filter(Boolean)
                      .join(' · ')}
                  </p>
                </td>
                <td className="tabular-nums">{confidenceOf(link)}</td>
              </tr>
            ))}
          </Table>
        )}
      </Capped>
    </div>
  );
}

export function linksCsv({ cards, links }: GraphView): string {
  const byUrn = indexByUrn(cards);
  const end = ({ asset, column }: Place): (string | null)[] => {
    const card = byUrn.get(asset);
    return [card?.name ?? '', card ? describeAsset(card) : '', column, asset];
  };
  const ends = ['from', 'to'].flatMap((side) =>
    ['asset', 'location', 'column', 'urn'].map((field) => `${side}_${field}`),
  );
  return toCsv(
    [...ends, 'kind', 'state', 'expression', 'origin', 'job', 'confidence'],
    links.map((link) => [
      ...end(link.from),
      ...end(link.to),
      link.kind === 'omitted' ? describeOmitted(link.omittedSteps ?? 0) : link.kind,
      link.state,
      link.expression,
      link.kind === 'omitted' ? null : link.origin,
      link.via,
      link.confidence,
    ]),
  );
}
