import { createContext, useContext } from 'react';
import type { Place } from '@/engine/catalog/place';
import type { Direction } from '@/engine/reports/views/lineage-view';
import type { Badge } from '@/server/core/findings/list-findings';
import type { Group } from './groups';
import type { Colouring } from './marks';

/** What the cards share. It is kept out of their data, so that a badge arriving never lays the graph out again. */
export interface GraphContextValue {
  focus?: Place;
  /** The keys of the places that are at fault. */
  flagged?: ReadonlySet<string>;
  badges: ReadonlyMap<string, Badge>;
  colouring: Colouring;
  openCard: string | null;
  toggleCard(urn: string): void;
  choosePlace(place: Place): void;
  expand?(urn: string, direction: Direction): void;
  openGroup(group: Group): void;
  /** Where a card's name leads. */
  hrefOf(urn: string): string;
}

export const GraphContext = createContext<GraphContextValue | null>(null);

export function useGraph(): GraphContextValue {
  const graph = useContext(GraphContext);
  if (!graph) throw new Error('useGraph needs a GraphCanvas above it');
  return graph;
}
