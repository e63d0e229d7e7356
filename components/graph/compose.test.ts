import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainLink } from '@/engine/reports/views/graph-view';
import { compose } from './compose';
import { frame, READABLE_ZOOM } from './framing';
import { linesOf, widthOf } from './geometry';
import { cardsOf, describeSize, idOf, isGroup } from './groups';
import { outlineOf } from './outline';

const LAPTOP = { width: 1040, height: 560 };
const PHONE = { width: 356, height: 900 };

/** A card is named `platform/folder/table`. */
function viewOf(pairs, anchors = [pairs[0][0]]) {
  const whole = (asset) => ({ asset, column: null });
  const cardOf = (urn) => {
    const [platform, ...folder] = urn.split('/');
    const name = folder.pop() ?? urn;
    return {
      urn,
      name,
      platform,
      folder,
      kind: 'dataset',
      lit: true,
      rows: [{ name: 'id' }],
      columnCount: 1,
    };
  };
  return {
    anchors,
    cards: [...new Set(pairs.flat())].map(cardOf),
    links: pairs.map(([from, to]) => plainLink(whole(from), whole(to), 'table', 'lit')),
  };
}

const range = (length) => [...Array(length).keys()];
const draw = (view, { opened = [], room = LAPTOP, level = null } = {}) =>
  compose(outlineOf(view, 'scope', opened), room, level);
const labelsOf = ({ scene }) =>
  scene.parts.map((part) => (isGroup(part) ? `${part.name} (${part.cards.length})` : part.name));
const partNamed = ({ scene }, name) => scene.parts.find((part) => part.name === name);

const marts = viewOf([
  ['dw/raw/claims', 'dw/core/clean'],
  ...range(30).map((at) => ['dw/core/clean', `dw/risk/score${at}`]),
  ...range(20).map((at) => [`dw/risk/score${at}`, `dw/finance/cost${at}`]),
]);

test('a small graph opens on its columns', () => {
  const picture = draw(viewOf([['dw/a', 'dw/b']]));
  expect([picture.level, picture.scene.detailed.size]).toEqual(['columns', 2]);
});

test('a large one opens on the cause, its direct reader and the rest in groups, with the flow between them', () => {
  const picture = draw(marts);
  expect(labelsOf(picture)).toEqual(['claims', 'clean', 'risk (30)', 'finance (20)']);
  expect(picture.scene.flows.map(({ links }) => links.length)).toEqual([1, 30, 20]);
});

test('many direct readers are named in one list', () => {
  const picture = draw(viewOf(range(52).map((at) => ['dw/hub', `dw/reader${at}`])));
  expect(labelsOf(picture)).toEqual(['hub', 'Direct readers (52)']);
  expect(partNamed(picture, 'Direct readers').listed).toHaveLength(14);
});

test('a group opens into its tables, and keeps the cause in view', () => {
  const opened = [partNamed(draw(marts), 'finance').id];
  const labels = labelsOf(draw(marts, { opened, level: 'tables' }));
  expect(labels).toEqual(expect.arrayContaining(['claims', ...range(20).map((at) => `cost${at}`)]));
  expect(labels).not.toContain('score0');
});

test('a chain of tables that is too long to draw as cards is named in a list', () => {
  const view = viewOf(
    [
      ...range(12).map((at) => [`dw/chain/t${at}`, `dw/chain/t${at + 1}`]),
      ...range(40).map((at) => ['dw/chain/t0', `dw/other/t${at}`]),
    ],
    [],
  );
  const { scene } = draw(view, { opened: [partNamed(draw(view), 'chain').id] });
  const named = scene.parts.flatMap((part) => (isGroup(part) ? part.listed : part));
  expect(named).toHaveLength(13);
});

test('an id from another question, or one that was mangled, opens nothing', () => {
  const { id } = partNamed(draw(marts), 'finance');
  expect(outlineOf(marts, 'other', [id]).trail).toEqual([]);
  for (const mangled of ['', '/', `${id}+999`, 'scope/NaN/inside'])
    expect(outlineOf(marts, 'scope', [mangled]).trail).toEqual([]);
});

test('folders of one name carry their parent, and a crowded folder is divided by first words', () => {
  const folders = ['a/staging', 'a/final', 'b/staging'].flatMap((path) =>
    range(30).map((at) => `dw/${path}/t${at}`),
  );
  const flat = ['stg', 'fct'].flatMap((word) => range(30).map((at) => `dw/s/${word}_${at}`));
  const mapOf = (urns) =>
    labelsOf(
      draw(
        viewOf(
          urns.map((urn) => [urn, urn]),
          [],
        ),
      ),
    );
  expect(mapOf(folders)).toEqual(['a / staging (30)', 'final (30)', 'b / staging (30)']);
  expect(mapOf(flat)).toEqual(['stg_* (30)', 'fct_* (30)']);
});

test('a platform that is not connected is never put in a group', () => {
  const view = viewOf([
    ...marts.links.map(({ from, to }) => [from.asset, to.asset]),
    ['dw/finance/cost1', 'bi'],
  ]);
  view.cards.at(-1).isDark = true;
  expect(labelsOf(draw(view))).toContain('bi');
});

const table = fc
  .tuple(
    fc.constantFrom('dw', 'lake', 'bi'),
    fc.array(fc.constantFrom('a', 'b', 'c'), { maxLength: 2 }),
    fc.nat(9),
  )
  .map(([platform, folder, at]) => [platform, ...folder, `table_${at}`].join('/'));
const graphs = fc
  .tuple(fc.array(fc.tuple(table, table), { minLength: 1, maxLength: 90, size: 'max' }), fc.boolean())
  .map(([pairs, isMap]) => viewOf(pairs, isMap ? [] : undefined));

test('any graph opens whole and readable: each asset is in one box, and no two boxes overlap', () => {
  const property = fc.property(graphs, fc.constantFrom({ width: 1240, height: 700 }, PHONE), (view, room) => {
    const { scene, layout, fits } = draw(view, { room });
    expect(fits).toBe(true);
    const urnsOf = (cards) => cards.map(({ urn }) => urn).sort();
    expect(urnsOf(scene.parts.flatMap(cardsOf))).toEqual(urnsOf(view.cards));
    const boxes = scene.parts.map((part) => layout.boxes.get(idOf(part)));
    const overlaps = (a, b) =>
      a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
    expect(boxes.filter((a) => boxes.some((b) => a !== b && overlaps(a, b)))).toEqual([]);
    expect(scene.flows.filter(({ id }) => /NaN|undefined/.test(layout.routes.get(id).path))).toEqual([]);
  });
  fc.assert(property, { numRuns: 40, seed: 1 });
});

test('opening one group after another always ends at tables', () => {
  const property = fc.property(graphs, (view) => {
    const opened = [];
    let inside = new Set(view.cards);
    while (true) {
      const group = draw(view, { opened }).scene.parts.findLast(
        (part) => isGroup(part) && inside.has(part.cards[0]),
      );
      if (!group) break;
      opened.push(group.id);
      expect(outlineOf(view, 'scope', opened).trail.at(-1).cards).toEqual(group.cards);
      if (opened.length > 1) expect(group.cards.length).toBeLessThan(inside.size);
      inside = new Set(group.cards);
    }
  });
  fc.assert(property, { numRuns: 12, seed: 1 });
});

test('a chain of 1,000 tables is drawn in part at the closest level, and the rest is counted', () => {
  const picture = draw(viewOf(range(1000).map((at) => [`dw/t${at}`, `dw/t${at + 1}`])), { level: 'columns' });
  expect(labelsOf(picture).slice(-2)).toEqual(['t119', 'Dw (881)']);
});

test('readers stand in their order from the top', () => {
  const { scene, layout } = draw(viewOf(range(20).map((at) => ['dw/root', `dw/n${at}`])), {
    level: 'tables',
  });
  const ids = scene.parts.slice(1).map(idOf);
  expect(ids.toSorted((a, b) => layout.boxes.get(a).y - layout.boxes.get(b).y)).toEqual(ids);
});

test('a graph too tall to fit is packed, so that its cause stands among its readers', () => {
  const fans = range(4).flatMap((at) => [
    ['dw/root', `dw/n${at}`],
    ...range(10).map((leaf) => [`dw/n${at}`, `dw/n${at}_${leaf}`]),
  ]);
  const { boxes } = draw(viewOf(fans), { level: 'tables' }).layout;
  for (const at of range(4))
    expect(Math.abs(boxes.get(`dw/n${at}`).y - boxes.get('dw/root').y)).toBeLessThan(LAPTOP.height / 2);
});

test('a graph too large to read whole is framed readable, with its anchor in view', () => {
  const anchor = { x: 4000, y: 0, width: 200, height: 50 };
  const { x, zoom } = frame({ x: 0, y: 0, width: 9000, height: 50 }, anchor, { width: 1000, height: 600 });
  expect([zoom, x + (anchor.x + anchor.width / 2) * zoom]).toEqual([READABLE_ZOOM, 500]);
});

// As Chromium measures them. The logo, the mark and the button take 86 px more.
test.each([
  ['passenger_cargo', 108],
  ['order_headers_2024', 131],
  ['campaign_recipients', 130],
])('the card of %s has room for its whole name', (name, measured) => {
  expect(widthOf({ name, rows: [] }, false)).toBeGreaterThanOrEqual(measured + 86);
});

test('a group that lists only some of its tables says so', () => {
  const cards = Array(30).fill({ kind: 'dataset' });
  const sizes = [0, 14, 30].map((length) => describeSize({ cards, listed: cards.slice(0, length) }));
  expect(sizes).toEqual(['30 tables', 'Listing 14 of 30 tables', '30 tables']);
});

test('a long name is broken between words, and a huge one keeps its end', () => {
  expect(linesOf('acute_inpatient__institutional_encounter_id')).toEqual([
    'acute_inpatient__',
    'institutional_encounter_id',
  ]);
  const lines = linesOf(`${'word_'.repeat(60)}end`);
  expect([lines.length, lines.at(-1)]).toEqual([4, expect.stringMatching(/end$/)]);
});
