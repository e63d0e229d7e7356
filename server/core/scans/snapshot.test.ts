import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { packSnapshot } from './snapshot';

const urnOf = (n) => `urn:li:tag:t${n}`;
// A piece ends after about one in four of these, and hardly ever after a short one.
const LONG = 'x'.repeat(2 ** 18);
const write = (store, n, name) => store.upsert(urnOf(n), 'tagProperties', { name });

const EDITS = [
  (store, n) => write(store, n, LONG),
  (store, n) => write(store, n, 'short'),
  (store, n) => store.removeEntity(urnOf(n)),
  (store, n) => store.markUnreadable(urnOf(n), 'status'),
  (store, n) => store.noteObservation(Date.UTC(2026, 0, 1 + n)),
];

test('a snapshot that shares pieces with the last holds what a new one holds', () => {
  const edits = fc.array(fc.tuple(fc.constantFrom(...EDITS), fc.nat(15)), { minLength: 5 });
  const textsOf = (pieces, earlier) =>
    pieces.map((piece) => (typeof piece === 'number' ? earlier[piece] : gunzipSync(piece).toString()));
  let shared = 0;
  fc.assert(
    fc.property(edits, (steps) => {
      let store = new AspectStore();
      for (let n = 0; n < 10; n++) write(store, n, LONG);
      let last = packSnapshot(store);
      let texts = textsOf(last.pieces, []);
      for (const [edit, n] of steps) {
        const before = { store, contents: last.contents };
        store = store.copy();
        edit(store, n);
        last = packSnapshot(store, before);
        texts = textsOf(last.pieces, texts);
        shared += last.pieces.filter((piece) => typeof piece === 'number').length;
        const fresh = textsOf(packSnapshot(store).pieces, []);
        expect(texts.map((text, at) => text === fresh[at])).toEqual(fresh.map(() => true));
      }
    }),
    { numRuns: 3 * Number(process.env.FUZZ_RUNS ?? 1) },
  );
  expect(shared).toBeGreaterThan(10);
});
