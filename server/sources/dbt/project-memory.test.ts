import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { demoWorld, EDITS } from '@/test/catalog-edits';
import { readSources } from '../read-sources';
import { dbtSource } from './dbt-source';
import { ProjectMemory } from './project-memory';

const NAMES = [
  ...['edit SQL', 'call a macro', 'edit the macro', 'move a model', 'copy a model', 'remove a model'],
  ...['drop a column', 'test a column', 'give a group an owner'],
];

async function read(texts, memory) {
  const files = Object.entries(texts).map(([kind, text]) => {
    const bytes = Buffer.from(text);
    async function* open() {
      yield bytes;
    }
    return [kind, { name: `${kind}.json`, size: bytes.length, open }];
  });
  return [...(await readSources([dbtSource(files, { memory })])).store.entities];
}

const textsOf = ({ files: { manifest, catalog } }, indent) => ({
  manifest: JSON.stringify(manifest, null, indent),
  catalog: JSON.stringify(catalog, null, indent),
});

const outcomeOf = (texts, memory) => read(texts, memory).then(JSON.stringify, ({ message }) => message);

test('after any edits, a project that is read with a memory gives what it gives without', async () => {
  // Few models, so that edits often meet.
  const edit = fc.tuple(fc.constantFrom(...NAMES), fc.nat(3), fc.nat(3));
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 6, maxLength: 10 }), fc.nat(1), async (edits, indent) => {
      const [world, memory] = [demoWorld(), new ProjectMemory()];
      for (const [name, a, b] of edits) {
        EDITS[name](world, a, b);
        const texts = textsOf(world, indent);
        expect(JSON.stringify(await read(texts, memory))).toBe(JSON.stringify(await read(texts)));
      }
    }),
    { numRuns: 15 * Number(process.env.FUZZ_RUNS ?? 1), endOnFailure: true },
  );
});

test('and so it does when a file is damaged or oddly laid out, down to the words of the error', async () => {
  const node = (name) => `{"resource_type": "model", "name": "${name}", "description": "} \\" \\\\"}`;
  const head = '"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"}';
  const whole = `{${head}, "nodes": {"model.a": ${node('a')}, "model.b": ${node('b')}}, "sources": {}}`;
  const odd = [
    whole.replace('model.b', 'model.a'),
    whole.replace('model.b', '__proto__'),
    whole.replace('model.b', '7'),
    whole.replace('"sources": {}', `"nodes": {"model.c": ${node('c')}}`),
    whole.replace('{', '{"count": 2, '),
    whole.replace(node('b'), '1'),
    Buffer.from(whole.replace('"b"', '"é"'), 'latin1'),
  ];
  const damaged = [...whole].flatMap((_, at) => [
    whole.slice(0, at),
    whole.slice(0, at) + whole.slice(at + 1),
  ]);
  const memory = new ProjectMemory();
  for (const manifest of [...odd, ...damaged]) {
    expect(await read({ manifest: whole }, memory)).toHaveLength(2);
    expect(await outcomeOf({ manifest }, memory), String(manifest)).toBe(await outcomeOf({ manifest }));
  }
});

test('only an edited model is parsed and read again', async () => {
  const [world, memory] = [demoWorld(), new ProjectMemory()];
  const before = await read(textsOf(world), memory);
  EDITS['edit SQL'](world, 0, 0);
  const parse = vi.spyOn(JSON, 'parse');
  const after = await read(textsOf(world), memory);
  const parsed = parse.mock.calls.filter(([text]) => text.includes('"compiled_code"'));
  parse.mockRestore();

  expect(parsed.map(([text]) => JSON.parse(text))).toEqual([Object.values(world.files.manifest.nodes)[0]]);
  for (const partOf of [({ dbtNode }) => dbtNode?.columnLists, ({ viewProperties }) => viewProperties])
    expect(after.filter(([, aspects], at) => partOf(aspects) !== partOf(before[at][1]))).toHaveLength(1);
});
