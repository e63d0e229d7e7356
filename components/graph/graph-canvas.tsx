import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Background, ReactFlow } from '@xyflow/react';
import { Maximize, Minus, Plus } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button, IconButton } from '@/components/shared/ui/button';
import { count, formatNumber } from '@/engine/base/prose';
import type { Place } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import type { GraphView } from '@/engine/reports/views/graph-view';
import type { Direction } from '@/engine/reports/views/lineage-view';
import { CardNode, FoldNode } from './card-node';
import { edgesOf, nodesOf } from './flow-elements';
import { foldView } from './fold';
import { FRAME_PADDING } from './framing';
import { GraphContext, type GraphContextValue } from './graph-context';
import { layOut } from './layout';
import { Legend } from './legend';
import { LinkDetails } from './link-details';
import { LinkEdge } from './link-edge';
import { useStableViewport, ZOOM_RANGE } from './use-stable-viewport';

export interface GraphCanvasProps {
  view: GraphView;
  focus?: Place;
  flagged?: ReadonlySet<string>;
  /** Takes the height that the graph needs, within limits, and lets the page scroll past it. */
  fitsContent?: boolean;
  onChoosePlace(place: Place): void;
  onExpand?(urn: string, direction: Direction): void;
}

const NODE_TYPES = { card: CardNode, fold: FoldNode };
const EDGE_TYPES = { link: LinkEdge };
const ZOOM_STEP = 1.25;

export function GraphCanvas({
  view,
  focus,
  flagged,
  fitsContent,
  onChoosePlace,
  onExpand,
}: GraphCanvasProps): ReactNode {
  const { catalogId } = useCatalog();
  const box = useRef<HTMLDivElement>(null);
  const [openedFolds, setOpenedFolds] = useState<string[]>([]);
  const [openCard, setOpenCard] = useState<string | null>(null);
  const [chosenLinkId, setChosenLinkId] = useState<string | null>(null);

  const folded = useMemo(() => foldView(view, openedFolds), [view, openedFolds]);
  const layout = useMemo(() => layOut(folded), [folded]);
  const baseNodes = useMemo(() => nodesOf(folded, layout), [folded, layout]);
  const baseEdges = useMemo(() => edgesOf(folded, layout), [folded, layout]);
  // Only the element that changes gets a new object, so that the others are not drawn again.
  const nodes = useMemo(
    () => baseNodes.map((node) => (node.id === openCard ? { ...node, zIndex: 10 } : node)),
    [baseNodes, openCard],
  );
  const edges = useMemo(
    () => baseEdges.map((edge) => (edge.id === chosenLinkId ? { ...edge, selected: true } : edge)),
    [baseEdges, chosenLinkId],
  );
  const { viewport, setViewport, pin, showAll, zoomBy, isCropped } = useStableViewport(
    layout,
    view.anchors[0],
    box,
  );

  const badges = useQuery(
    useTRPC().findings.badges.queryOptions(
      { catalogId, assets: folded.cards.map(({ urn }) => urn) },
      { enabled: !flagged, placeholderData: keepPreviousData },
    ),
  ).data;
  const context = useMemo(
    (): GraphContextValue => ({
      focus,
      flagged,
      openCard,
      badges: new Map(flagged ? [] : badges?.map((badge) => [badge.asset, badge])),
      toggleCard: (urn) => setOpenCard(openCard === urn ? null : urn),
      choosePlace(place) {
        pin(place.asset);
        setOpenCard(null);
        onChoosePlace(place);
      },
      expand:
        onExpand &&
        ((urn, direction) => {
          pin(urn);
          onExpand(urn, direction);
        }),
      unfold(fold) {
        pin(fold.card ?? view.anchors[0] ?? null);
        setOpenedFolds((opened) => [...opened, fold.id]);
      },
    }),
    [focus, flagged, openCard, badges, view, pin, onChoosePlace, onExpand],
  );
  const chosenLink = folded.links.find(({ id }) => id === chosenLinkId);

  return (
    <>
      <div
        ref={box}
        className={fitsContent ? 'relative max-h-[58vh] min-h-60' : 'relative min-h-0 flex-1'}
        style={fitsContent ? { height: layout.bounds.height + 3 * FRAME_PADDING } : undefined}
      >
        <GraphContext value={context}>
          <ReactFlow
            aria-label="Lineage graph"
            nodes={nodes}
            edges={edges}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            viewport={viewport}
            onViewportChange={setViewport}
            minZoom={ZOOM_RANGE.min}
            maxZoom={ZOOM_RANGE.max}
            nodesDraggable={false}
            nodesConnectable={false}
            nodesFocusable={false}
            edgesFocusable={false}
            elementsSelectable={false}
            zoomOnDoubleClick={false}
            zoomOnScroll={false}
            panOnScroll={!fitsContent}
            preventScrolling={!fitsContent}
            onEdgeClick={(_, edge) => setChosenLinkId(edge.id)}
            onPaneClick={() => {
              setChosenLinkId(null);
              setOpenCard(null);
            }}
            onError={(code, message) => console.error(`React Flow ${code}: ${message}`)}
          >
            <Background color="var(--line-strong)" gap={20} />
          </ReactFlow>
        </GraphContext>
        {chosenLink && (
          <LinkDetails
            link={chosenLink}
            assets={indexByUrn(folded.cards)}
            onClose={() => setChosenLinkId(null)}
          />
        )}
      </div>
      <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-1 border-t px-3 py-1 text-muted text-xs">
        <Legend view={folded} hasFlags={Boolean(flagged?.size)} />
        {folded.cards.length < view.cards.length && (
          <p className="mr-2 shrink-0">
            {formatNumber(folded.cards.length)} of {count(view.cards.length, 'asset')} drawn
          </p>
        )}
        <Button look={isCropped ? 'plain' : 'ghost'} onClick={showAll}>
          <Maximize /> {isCropped ? 'More lies off screen: fit all' : 'Fit all'}
        </Button>
        <IconButton label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)}>
          <Minus />
        </IconButton>
        <IconButton label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)}>
          <Plus />
        </IconButton>
      </div>
    </>
  );
}
