import { unique } from '@/engine/base/collections';
import type { Card } from '@/engine/reports/views/graph-view';
import { READABLE_ZOOM, zoomToFit } from './framing';
import type { Size } from './geometry';
import { cardsOf, type Group, isGroup, MAX_LISTED, type Part, pageOf } from './groups';
import { type Layout, layOut } from './layout';
import type { Outline } from './outline';
import { type Scene, sceneOf } from './scene';

/** From far out to close up. */
export const LEVELS = ['groups', 'tables', 'columns'] as const;
export type Level = (typeof LEVELS)[number];

export interface Picture {
  level: Level;
  scene: Scene;
  layout: Layout;
  /** All of it can be read at once. */
  fits: boolean;
}

interface Start {
  picture: Picture;
  /** The parts of the subject, and the closed groups beside it. */
  inside: Part[];
  around: Part[];
}

/** The layout of more cards than this is slow, so the others stay in groups. */
const MAX_CARDS = 120;
/** Beyond these a picture is a tangle, even where there is room for it. */
const MAX_FITTED = { parts: 40, flows: 40, flowsPerPart: 2 };
/** How many cards or groups to try side by side. */
const PAGE_SIZES = [16, 12, 9, 7, 5, 3, 1];
const MAX_OPENINGS = 12;
/** More neighbours than this take less room as the rows of a list than as cards. */
const MAX_NEIGHBOURS = 6;
/** A group this small, or this small a share of the picture, says more whole than in pieces. */
const SMALL_GROUP = { cards: 8, share: 0.2 };
/** An anchor shows this many columns at any level. */
const FEW_ROWS = 4;

/** Draws an outline at a level. With none, it takes the closest one that can be read whole in this room. */
export function compose(outline: Outline, room: Size, level: Level | null): Picture {
  const composer = new Composer(outline, room);
  if (level) return composer.at(level);
  const mayFit = outline.ranked.length <= MAX_FITTED.parts;
  for (const closer of mayFit ? levelsOf(outline).slice(1).toReversed() : []) {
    const picture = composer.at(closer);
    if (picture.fits) return picture;
  }
  return composer.at('groups');
}

/** Where no column is lit, there are none to show. */
export function levelsOf({ view }: Outline): Level[] {
  return LEVELS.filter((level) => level !== 'columns' || view.cards.some(({ rows }) => rows.length > 0));
}

class Composer {
  constructor(
    private readonly outline: Outline,
    private readonly room: Size,
  ) {}

  at(level: Level): Picture {
    return level === 'groups' ? this.inGroups() : this.inCards(level);
  }

  private inCards(level: Level): Picture {
    const { ranked, groupOthers } = this.outline;
    const standing = Math.min(ranked.length, MAX_CARDS);
    const around = [...groupOthers(standing).values()].flat();
    const picture = this.draw(level, [...ranked.slice(0, standing), ...around]);
    return picture.fits ? this.openWhatFits(picture, around) : picture;
  }

  /** Starts from the least that says what the view is about, and adds detail for as long as it fits. */
  private inGroups(): Picture {
    const { inside, around, picture: start } = this.start();
    const listed = this.outline.trail.length > 0 ? this.listWhatFits(start, inside) : start;
    const opened = this.openWhatFits(listed, around);
    const withColumns = this.draw('groups', opened.scene.parts, ({ rows }) => rows.length > 0);
    return withColumns.fits ? withColumns : opened;
  }

  /** The anchors with their neighbours, or the longest page of the subject that fits. The rest is closed. */
  private start(): Start {
    const { least, wanted } = this.outline.standing;
    for (const standing of unique([wanted - least <= MAX_NEIGHBOURS ? wanted : least, least])) {
      for (const pageSize of this.outline.groupOthers(standing).has('inside') ? PAGE_SIZES : [1]) {
        const start = this.startWith(standing, pageSize);
        if (start.picture.fits && countFlows(start.picture) <= MAX_FITTED.flows) return start;
      }
    }
    return this.startWith(least, 1);
  }

  private startWith(standing: number, pageSize: number): Start {
    const sides = this.outline.groupOthers(standing);
    const inside = (sides.get('inside') ?? []).flatMap((part) =>
      isGroup(part) ? pageOf(part, pageSize) : part,
    );
    const around = [...sides].flatMap(([side, parts]) => (side === 'inside' ? [] : parts));
    const picture = this.draw('groups', [...this.outline.ranked.slice(0, standing), ...inside, ...around]);
    return { inside, around, picture };
  }

  /** Names the tables of the small groups among these. */
  private listWhatFits(start: Picture, parts: readonly Part[]): Picture {
    return parts
      .filter(isGroup)
      .filter(({ cards }) => cards.length <= MAX_LISTED)
      .reduce((picture, group) => {
        const listed = this.replace(picture, group, [{ ...group, listed: group.cards }]);
        return listed.fits ? listed : picture;
      }, start);
  }

  /** Opens groups into their folders, the largest first. Those in `around` may open by a page. */
  private openWhatFits(start: Picture, around: readonly Part[]): Picture {
    let picture = start;
    const tried = new Set<Group>();
    const total = start.scene.parts.flatMap(cardsOf).length;
    while (tried.size < MAX_OPENINGS) {
      const [group] = picture.scene.parts
        .filter(isGroup)
        .filter((one) => !tried.has(one) && isWorthOpening(one, total))
        .sort((a, b) => b.cards.length - a.cards.length);
      if (!group) break;
      tried.add(group);
      const { length } = group.parts;
      const sizes = PAGE_SIZES.filter((size) => size >= length || (size > 1 && around.includes(group)));
      for (const size of unique(sizes.map((one) => Math.min(one, length)))) {
        const opened = this.replace(picture, group, pageOf(group, size));
        if (!isTidy(opened)) continue;
        picture = opened;
        break;
      }
    }
    return picture;
  }

  private replace({ level, scene }: Picture, group: Group, parts: Part[]): Picture {
    return this.draw(
      level,
      scene.parts.flatMap((part) => (part === group ? parts : part)),
    );
  }

  private draw(level: Level, parts: Part[], isDetailed?: (card: Card) => boolean): Picture {
    const { anchors, links } = this.outline.view;
    const byLevel = ({ urn, rows }: Card): boolean =>
      level === 'columns' || (anchors.includes(urn) && rows.length > 0 && rows.length <= FEW_ROWS);
    const scene = sceneOf(parts, links, isDetailed ?? byLevel);
    const layout = layOut(scene, this.room);
    return { level, scene, layout, fits: zoomToFit(layout.bounds, this.room) >= READABLE_ZOOM };
  }
}

function countFlows({ scene }: Picture): number {
  return new Set(scene.flows.map(({ from, to }) => `${from.asset} ${to.asset}`)).size;
}

function isTidy(picture: Picture): boolean {
  const { length } = picture.scene.parts;
  const maxFlows = Math.min(MAX_FITTED.flows, length * MAX_FITTED.flowsPerPart);
  return picture.fits && length <= MAX_FITTED.parts && countFlows(picture) <= maxFlows;
}

/** A list of platforms always is. A folder is if it is large, and most of it lies in further folders. */
function isWorthOpening({ platform, cards, parts, listed }: Group, total: number): boolean {
  const loose = parts.filter((part) => !isGroup(part)).length;
  const isLarge = cards.length > Math.max(SMALL_GROUP.cards, SMALL_GROUP.share * total);
  return listed.length === 0 && (platform === null || (isLarge && loose < cards.length / 2));
}
