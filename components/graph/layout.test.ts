import { expect, test } from 'vitest';
import { plainLink } from '@/engine/reports/views/graph-view';
import { foldView } from './fold';
import { frame, READABLE_ZOOM } from './framing';
import { layOut } from './layout';

function viewOf(pairs) {
  const whole = (asset) => ({ asset, column: null });
  return {
    anchors: [pairs[0][0]],
    cards: [...new Set(pairs.flat())].map((urn) => ({ urn, name: urn, rows: [], columnCount: 0 })),
    links: pairs.map(([from, to]) => plainLink(whole(from), whole(to), 'table', 'lit')),
  };
}

const range = (length) => [...Array(length).keys()];

test('a wide fan-out folds into a count, and opens a step at a time', () => {
  const view = viewOf(range(52).map((at) => ['root', `reader${at}`]));
  const { cards, folds } = foldView(view, []);
  expect([cards.length, folds[0].count]).toEqual([13, 40]);
  expect(foldView(view, [folds[0].id]).folds[0].count).toBe(10);
});

test('a very long chain ends in a fold rather than in silence', () => {
  const { cards, folds } = foldView(viewOf(range(1000).map((at) => [`t${at}`, `t${at + 1}`])), []);
  expect(folds).toMatchObject([{ card: cards.at(-1).urn, direction: 'downstream' }]);
});

test('cards run left to right without overlap, and every link of a cycle has a route', () => {
  const view = viewOf([
    ['a', 'b'],
    ['a', 'c'],
    ['b', 'd'],
    ['a', 'd'],
    ['d', 'a'],
  ]);
  const { boxes, routes } = layOut(foldView(view, []));
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((urn) => boxes.get(urn));
  expect(a.x + a.width).toBeLessThan(b.x);
  expect(b.x + b.width).toBeLessThan(d.x);
  expect(Math.abs(b.y - c.y)).toBeGreaterThan(b.height);
  expect([...routes.values()].filter(({ path }) => !path.includes('NaN'))).toHaveLength(5);
});

test('a graph too large to read whole opens readable, with its anchor in view', () => {
  const anchor = { x: 4000, y: 0, width: 200, height: 50 };
  const { x, zoom } = frame({ x: 0, y: 0, width: 9000, height: 50 }, anchor, { width: 1000, height: 600 });
  expect([zoom, x + (anchor.x + anchor.width / 2) * zoom]).toEqual([READABLE_ZOOM, 500]);
});

test.each(['readers', 'sources'])('%s stand in their order from the top, with their fold last', (side) => {
  const pairs = range(20).map((at) => (side === 'readers' ? ['root', `n${at}`] : [`n${at}`, 'root']));
  const folded = foldView({ ...viewOf(pairs), anchors: ['root'] }, []);
  const ids = [...folded.cards.map(({ urn }) => urn).filter((urn) => urn !== 'root'), folded.folds[0].id];
  const { boxes } = layOut(folded);
  expect(ids.toSorted((a, b) => boxes.get(a).y - boxes.get(b).y)).toEqual(ids);
});
