import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { applyObserved } from '@/engine/reports/period/observations';
import { demoWorld, EDITS } from '@/test/catalog-edits';
import { EACH_CHANGE_AND_BACK, estateOf } from '@/test/changing-estate';
import { table } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { RowMaker } from './row-maker';
import { Scanner } from './scanner';

const scratch = createScratch();
afterAll(scratch.remove);
afterEach(() => vi.useRealTimers());

/** Holds what a console's database would, and plays its part in a scan. */
class Console {
  blobs = new Map();
  rows = new Map();
  baseline = null;

  orderFor({ files, policy, changes }) {
    const fileIds = Object.entries(files).map(([name, content]) => {
      const text = JSON.stringify(content);
      const id = createHash('sha256').update(text).digest('hex');
      this.blobs.set(id, { name: `${name}.json`, chunks: [gzipSync(text)] });
      return id;
    });
    const earlier = [...this.rows.values()];
    const formerPolicies =
      this.policy && this.policy !== policy ? [{ scanId: 1, policy: this.policy, findings: earlier }] : [];
    const order = { source: { fileIds }, baseline: this.baseline, earlier, policy, formerPolicies, changes };
    return { ...order, catalogId: 'demo', writes: changes, measurements: [], home: scratch.folder };
  }

  /** Returns the rows and the snapshot that saving the scan would leave. */
  async scan(scanner, order) {
    const [staged, opened] = [new Map(), []];
    const { snapshot, findings, observations, ...rest } = await scanner.scan(structuredClone(order), {
      report() {},
      readBlob: async (id) => {
        opened.push(this.blobs.get(id).name);
        return this.blobs.get(id);
      },
      stage: async (json) => JSON.parse(json).forEach((row) => void staged.set(row.id, row)),
    });
    const before = this.blobs.get(this.baseline?.snapshotId)?.chunks;
    const chunks = snapshot.pieces.map((piece) => (typeof piece === 'number' ? before[piece] : piece));
    const rows = findings.map(({ id, digest, severity, isStaged }) => ({
      ...(isStaged ? staged : this.rows).get(id),
      ...{ digest, firstSeverity: this.rows.get(id)?.firstSeverity ?? severity },
    }));
    const isWhole = Array.isArray(observations);
    const observed = new Map(isWhole ? [] : this.observed);
    applyObserved(observed, isWhole ? { changed: observations, gone: [] } : observations);
    return {
      result: { ...rest, rows, observed, snapshot: gunzipSync(Buffer.concat(chunks)).toString() },
      work: {
        opened,
        staged: staged.size,
        observed: (isWhole ? observations : observations.changed).filter(({ kind }) => kind === 'asset')
          .length,
        pieces: snapshot.pieces.filter((piece) => typeof piece !== 'number').length,
      },
      save: () => {
        for (const id of rest.recheckedIds) this.rows.delete(id);
        for (const row of rows) this.rows.set(row.id, row);
        this.blobs.set(snapshot.id, { name: 'snapshot', chunks });
        this.baseline = { snapshotId: snapshot.id };
        this.policy = order.policy;
        this.observed = observed;
      },
    };
  }
}

async function expectAsFresh(console, remembering, world) {
  const order = console.orderFor(world);
  const earlier = order.earlier.map((row) => ({ ...row, digest: 'unknown' }));
  const fresh = await console.scan(new Scanner(), { ...order, earlier });
  const { result, save } = await console.scan(remembering, order);
  expect(result).toEqual(fresh.result);
  return save;
}

const edit = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(1000), fc.nat(1000));
const step = fc.record({
  edits: fc.array(edit, { minLength: 1, maxLength: 3 }),
  // One in eight is cancelled or refused after the thread has finished it.
  isSaved: fc.nat(7).map((n) => n !== 3),
});

test('after any edits, a thread that remembers gives exactly what a fresh one gives', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
      const [world, console, remembering] = [demoWorld(), new Console(), new Scanner()];
      for (const { edits, isSaved } of [{ edits: [], isSaved: true }, ...steps]) {
        for (const [name, a, b] of edits) EDITS[name](world, a, b);
        vi.setSystemTime(world.now);
        const save = await expectAsFresh(console, remembering, world);
        if (isSaved) save();
      }
    }),
    { numRuns: 8 * Number(process.env.FUZZ_RUNS ?? 1) },
  );
});

test('and so it does after each change that is felt somewhere else', async () => {
  const [console, remembering] = [new Console(), new Scanner()];
  for (const forms of [{}, ...EACH_CHANGE_AND_BACK]) {
    const { records, policy } = estateOf(forms);
    (await expectAsFresh(console, remembering, { files: { records }, policy, changes: [] }))();
  }
});

test('a rescan opens, packs, makes and stages only what has changed', async () => {
  const description = 'Long enough for the snapshot to have several pieces. '.repeat(4000);
  const tables = Array.from({ length: 40 }, (_, at) =>
    table(`dw.crm.people_${'x'.repeat(at)}`, `email, own_${at}`, {
      owners: ['a'],
      viewProperties: { viewLanguage: 'dax', viewLogic: description },
    }),
  );
  const world = { files: { export: tables.flat() }, policy: DEFAULT_POLICY, changes: [] };
  const [console, scanner] = [new Console(), new Scanner()];
  const workOf = async (thread = scanner) => {
    const { work, save } = await console.scan(thread, console.orderFor(world));
    save();
    return work;
  };
  const first = await workOf();
  expect([first.staged, first.pieces > 3]).toEqual([40, true]);
  const make = vi.spyOn(RowMaker.prototype, 'make');
  // The second scan is the first with a baseline, and so checks more of every table.
  await workOf();
  expect(await workOf()).toEqual({ opened: [], staged: 0, observed: 0, pieces: 0 });

  world.files.export.push(...table('dw.crm.people_xx', 'email, own_2, phone'));
  expect(await workOf()).toEqual({ opened: ['export.json'], staged: 1, observed: 1, pieces: 1 });
  expect(make).toHaveBeenCalledOnce();
  make.mockRestore();
  expect(await workOf(new Scanner())).toEqual({
    opened: ['snapshot', 'export.json'],
    staged: 0,
    observed: 40,
    pieces: first.pieces,
  });
});

test('a finding is filed under the owners of the places that it only counts', async () => {
  const step = (at) =>
    table(`dw.s.step_${at}`, 'email', {
      owners: [at === 60 ? 'midway' : 'ann'],
      from: { email: `${at > 0 ? `dw.s.step_${at - 1}/email` : 'dw.s.a/email + dw.s.b/email'} as IDENTITY` },
    });
  const records = [
    table('dw.s.a', 'email'),
    table('dw.s.b', 'email'),
    ...Array.from({ length: 120 }, (_, at) => step(at)),
  ];
  const console = new Console();
  const order = console.orderFor({ files: { export: records.flat() }, policy: DEFAULT_POLICY, changes: [] });
  const { rows } = (await console.scan(new Scanner(), order)).result;
  expect(rows.filter(({ detail }) => detail.finding.affectedOmitted).map(({ owners }) => owners)).toEqual([
    ['ann', 'midway'],
  ]);
});
