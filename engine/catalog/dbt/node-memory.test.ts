import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { demoWorld, EDITS } from '@/test/catalog-edits';
import { applyArtifacts } from './apply-artifacts';
import { NodeMemory } from './node-memory';
import { projectManifestSchema } from './project-manifest';

const NAMES = [
  'edit SQL',
  'call a macro',
  'edit the macro',
  'move a model',
  'copy a model',
  'remove a model',
];

function read({ files }, memory) {
  const store = new AspectStore();
  applyArtifacts(
    store,
    { manifest: projectManifestSchema.parse(structuredClone(files.manifest)) },
    { memory },
  );
  return [...store.entities];
}

test('after any edits, a project that is read with a memory gives what it gives without', () => {
  // Few models, so that edits often meet.
  const edit = fc.tuple(fc.constantFrom(...NAMES), fc.nat(3), fc.nat(3));
  fc.assert(
    fc.property(fc.array(edit, { minLength: 6, maxLength: 10 }), (edits) => {
      const [world, memory] = [demoWorld(), new NodeMemory()];
      for (const [name, a, b] of edits) {
        EDITS[name](world, a, b);
        expect(JSON.stringify(read(world, memory))).toBe(JSON.stringify(read(world)));
      }
    }),
    { numRuns: 15 * Number(process.env.FUZZ_RUNS ?? 1), endOnFailure: true },
  );
});

test('only an edited model is read again', () => {
  const [world, memory] = [demoWorld(), new NodeMemory()];
  const listsIn = (entities) => entities.map(([, { dbtNode }]) => dbtNode?.columnLists);
  const before = listsIn(read(world, memory));
  EDITS['edit SQL'](world, 0, 0);
  expect(listsIn(read(world, memory)).filter((lists, at) => lists !== before[at])).toHaveLength(1);
});
