import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Background, ReactFlow } from '@xyflow/react';
import clsx from 'clsx';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import type { Place } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import type { GraphView } from '@/engine/reports/views/graph-view';
import type { Direction } from '@/engine/reports/views/lineage-view';
import type { Badge } from '@/server/core/findings/list-findings';
import { CardNode } from './card-node';
import type { Picture } from './compose';
import { edgesOf, nodesOf } from './flow-elements';
import { FRAME_PADDING, READABLE_ZOOM, zoomToFit } from './framing';
import type { Size } from './geometry';
import { GraphContext, type GraphContextValue } from './graph-context';
import { GroupNode } from './group-node';
import { GroupTrail } from './group-trail';
import { isNarrow } from './layout';
import { Legend } from './legend';
import { LinkDetails } from './link-details';
import { LinkEdge } from './link-edge';
import { type Colouring, colourPath } from './marks';
import { useRoom } from './use-room';
import { useSemanticZoom } from './use-semantic-zoom';
import { ZOOM_RANGE } from './use-stable-viewport';
import { ZoomControls } from './zoom-controls';

export interface GraphCanvasProps {
  view: GraphView;
  focus?: Place;
  flagged?: ReadonlySet<string>;
  /** Without it, assets are coloured by a change's effects, by the flags, or by their findings. */
  colouring?: Colouring;
  /** Takes the height that the graph needs, within limits, and lets the page scroll past it. */
  fitsContent?: boolean;
  /** Where a card's name leads, if not to the asset's page. */
  hrefOf?(urn: string): string;
  onChoosePlace(place: Place): void;
  onExpand?(urn: string, direction: Direction): void;
}

const NODE_TYPES = { card: CardNode, folder: GroupNode };
const EDGE_TYPES = { link: LinkEdge };
/** With more cards than this, it is quicker to ask for every badge than to name them. */
const MAX_NAMED_BADGES = 300;
/** More flows than this are hard to follow, so pointing at a box picks out its own. */
const FEW_FLOWS = 8;

export function GraphCanvas(props: GraphCanvasProps): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const room = useRoom(holder, props.fitsContent ?? false);
  return (
    <div ref={holder} className={clsx('flex flex-col', !props.fitsContent && 'flex-1 md:min-h-0')}>
      {room && <Drawing {...props} room={room} />}
    </div>
  );
}

function Drawing(props: GraphCanvasProps & { room: Size }): ReactNode {
  const { view, focus, flagged, room, hrefOf, onChoosePlace, onExpand } = props;
  const { routes } = useCatalog();
  const box = useRef<HTMLDivElement>(null);
  const [openCard, setOpenCard] = useState<string | null>(null);
  const [chosenFlowId, setChosenFlowId] = useState<string | null>(null);
  const [pointedId, setPointedId] = useState<string | null>(null);
  const zoom = useSemanticZoom(view, focus, room, box);
  const { picture, trail, isLevelChosen, hold, setLevel, setTrail } = zoom;
  const { scene, layout, level } = picture;
  // A box that goes while it is pointed at never reports that the pointer left.
  const pointedAt = pointedId !== null && layout.boxes.has(pointedId) ? pointedId : null;

  const baseNodes = useMemo(() => nodesOf(picture), [picture]);
  const baseEdges = useMemo(() => edgesOf(picture), [picture]);
  // Only the elements that change get new objects, so that the others are not drawn again.
  const nodes = useMemo(
    () => baseNodes.map((node) => (node.id === openCard ? { ...node, zIndex: 10 } : node)),
    [baseNodes, openCard],
  );
  const edges = useMemo(
    () =>
      baseEdges.map((edge) => {
        if (edge.id === chosenFlowId) return { ...edge, selected: true };
        const isAside = pointedAt !== null && edge.source !== pointedAt && edge.target !== pointedAt;
        return isAside && baseEdges.length > FEW_FLOWS ? { ...edge, className: 'is-aside' } : edge;
      }),
    [baseEdges, chosenFlowId, pointedAt],
  );

  const badges = useBadges(view, !flagged && !props.colouring);
  const colouring = useMemo(
    () => props.colouring ?? colourPath(flagged, badges),
    [props.colouring, flagged, badges],
  );
  const context = useMemo(
    (): GraphContextValue => ({
      ...{ focus, flagged, openCard, badges, colouring },
      hrefOf: hrefOf ?? routes.asset,
      toggleCard: (urn) => setOpenCard(openCard === urn ? null : urn),
      choosePlace(place) {
        hold(place.asset, isLevelChosen ? 'still' : 'still-if-whole');
        setOpenCard(null);
        onChoosePlace(place);
      },
      expand:
        onExpand &&
        ((urn, direction) => {
          // What was asked for must not vanish into a group.
          setLevel(level === 'groups' ? 'tables' : level);
          hold(urn, 'still');
          onExpand(urn, direction);
        }),
      openGroup: (group) => setTrail([...trail, group]),
    }),
    [
      focus,
      flagged,
      openCard,
      badges,
      colouring,
      routes,
      hrefOf,
      hold,
      isLevelChosen,
      level,
      setLevel,
      trail,
      setTrail,
      onChoosePlace,
      onExpand,
    ],
  );
  const chosenFlow = scene.flows.find(({ id }) => id === chosenFlowId);
  const isInPage = props.fitsContent || isNarrow(room);
  // On a phone, a finger on a graph that is whole scrolls the page.
  const isFixed = isNarrow(room) && picture.fits;

  return (
    <>
      <GroupTrail trail={trail} onChange={setTrail} />
      <div
        ref={box}
        className={clsx('relative', isInPage ? 'min-h-60' : 'min-h-0 flex-1', isFixed && '[&_*]:touch-auto!')}
        style={isInPage ? { height: heightInPage(picture, room) } : undefined}
      >
        <GraphContext value={context}>
          <ReactFlow
            aria-label="Lineage graph"
            nodes={nodes}
            edges={edges}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            viewport={zoom.viewport}
            onViewportChange={zoom.setViewport}
            onMoveEnd={(gesture, viewport) => gesture && zoom.settle(viewport, pointedAt)}
            minZoom={ZOOM_RANGE.min}
            maxZoom={ZOOM_RANGE.max}
            nodesDraggable={false}
            nodesConnectable={false}
            nodesFocusable={false}
            edgesFocusable={false}
            elementsSelectable={false}
            zoomOnDoubleClick={false}
            zoomOnScroll={false}
            zoomOnPinch={!isFixed}
            panOnDrag={!isFixed}
            panOnScroll={!isInPage}
            preventScrolling={!isInPage}
            onNodeMouseEnter={(_, node) => setPointedId(node.id)}
            onNodeMouseLeave={() => setPointedId(null)}
            onEdgeClick={(_, edge) => setChosenFlowId(edge.id)}
            onPaneClick={() => {
              setChosenFlowId(null);
              setOpenCard(null);
            }}
            onError={(code, message) => console.error(`React Flow ${code}: ${message}`)}
          >
            <Background color="var(--line-strong)" gap={20} />
          </ReactFlow>
        </GraphContext>
        {chosenFlow && (
          <LinkDetails
            links={chosenFlow.links}
            assets={indexByUrn(view.cards)}
            onClose={() => setChosenFlowId(null)}
          />
        )}
      </div>
      <div className="flex min-h-9 shrink-0 flex-wrap items-center gap-1 border-t px-3 py-1 text-muted text-xs">
        <Legend scene={scene} colouring={colouring} hasFlags={Boolean(flagged?.size)} />
        <ZoomControls zoom={zoom} />
      </div>
    </>
  );
}

/** A stack is as long as it likes, since the page scrolls. A graph that does not fit leaves room to scroll past it. */
function heightInPage({ layout: { bounds }, fits }: Picture, room: Size): number {
  const limit = fits ? (isNarrow(room) ? Infinity : room.height) : Math.min(room.height, innerHeight * 0.7);
  const zoom = Math.max(READABLE_ZOOM, zoomToFit(bounds, { ...room, height: limit }));
  return Math.min(limit, bounds.height * zoom + 3 * FRAME_PADDING);
}

/** The findings on each card, drawn or in a group. */
function useBadges({ cards }: GraphView, enabled: boolean): ReadonlyMap<string, Badge> {
  const { catalogId } = useCatalog();
  const assets = cards.length > MAX_NAMED_BADGES ? undefined : cards.map(({ urn }) => urn);
  const { data } = useQuery(
    useTRPC().findings.badges.queryOptions(
      { catalogId, assets },
      { enabled, placeholderData: keepPreviousData },
    ),
  );
  return useMemo(() => new Map(enabled ? data?.map((badge) => [badge.asset, badge]) : []), [data, enabled]);
}
