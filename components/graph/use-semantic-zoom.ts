import type { Viewport } from '@xyflow/react';
import { parseAsNativeArrayOf, parseAsString, useQueryState } from 'nuqs';
import { type RefObject, useCallback, useMemo, useState } from 'react';
import type { Place } from '@/engine/catalog/place';
import type { GraphView } from '@/engine/reports/views/graph-view';
import { compose, type Level, levelsOf, type Picture } from './compose';
import type { Size } from './geometry';
import { type Group, idOf, isGroup } from './groups';
import { outlineOf } from './outline';
import { type StableViewport, useStableViewport } from './use-stable-viewport';

export interface SemanticZoom extends StableViewport {
  picture: Picture;
  levels: Level[];
  /** Whether the level was asked for, rather than chosen to fit. */
  isLevelChosen: boolean;
  setLevel(level: Level): void;
  trail: Group[];
  /** Opens these groups, each within the one before. */
  setTrail(trail: readonly Group[]): void;
  /** Takes a viewport. One that is close enough shows more detail instead, and one that is far enough less. */
  settle(viewport: Viewport, pointedAt?: string | null): void;
  fitAll(): void;
}

const THRESHOLDS = { out: 0.62, in: 1.4 };

/** Decides what is drawn of a view, and where. The opened groups are in the URL. */
export function useSemanticZoom(
  view: GraphView,
  focus: Place | undefined,
  room: Size,
  box: RefObject<HTMLElement | null>,
): SemanticZoom {
  const [opened, setOpened] = useQueryState(
    'open',
    parseAsNativeArrayOf(parseAsString).withOptions({ history: 'push' }),
  );
  const anchor = view.cards.find(({ urn }) => urn === view.anchors[0]);
  const scope = [anchor?.name ?? 'all', focus?.column].filter(Boolean).join('.');
  const openedKey = JSON.stringify(opened);
  const outline = useMemo(() => outlineOf(view, scope, JSON.parse(openedKey)), [view, scope, openedKey]);
  const { trail } = outline;

  // A level holds until a group is opened or closed.
  const place = trail.map(({ id }) => id).join(' ');
  const [choice, setChoice] = useState<{ level: Level; place: string } | null>(null);
  const chosen = choice?.place === place ? choice.level : null;
  const picture = useMemo(() => compose(outline, room, chosen), [outline, room, chosen]);
  const stable = useStableViewport(picture.layout, trail.at(-1)?.cards[0]?.urn ?? anchor?.urn, view, box);

  const levels = levelsOf(outline);
  const setLevel = useCallback((level: Level): void => setChoice({ level, place }), [place]);
  const setTrail = useCallback(
    (groups: readonly Group[]): void => {
      setChoice(null);
      void setOpened(groups.map(({ id }) => id));
    },
    [setOpened],
  );

  const moveToLevel = (level: Level | undefined, around: string | undefined): void => {
    if (!level) return;
    stable.hold(around ?? '', 'centred');
    setLevel(level);
  };
  const [coarser, finer] = [-1, 1].map((step) => levels[levels.indexOf(picture.level) + step]);
  const zoomInto = (id: string | undefined): void => {
    const group = picture.scene.parts.filter(isGroup).find((one) => one.id === id);
    if (group) setTrail([...trail, group]);
    else moveToLevel(finer, id);
  };
  const zoomOutOf = (id: string | undefined): void => {
    if (trail.length > 0 && (picture.fits || !coarser)) setTrail(trail.slice(0, -1));
    else moveToLevel(coarser, id);
  };

  return {
    ...stable,
    ...{ picture, levels, setLevel, trail, setTrail },
    isLevelChosen: chosen !== null,
    settle(viewport, pointedAt) {
      stable.setViewport(viewport);
      const id = pointedAt ?? stable.nearest(picture.scene.parts.map(idOf), viewport);
      if (viewport.zoom > THRESHOLDS.in) zoomInto(id);
      if (viewport.zoom < THRESHOLDS.out) zoomOutOf(id);
    },
    fitAll() {
      if (!picture.fits) setChoice(null);
      stable.reframe();
    },
  };
}
