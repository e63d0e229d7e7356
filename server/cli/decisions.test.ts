import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { lineament, lineamentJson } from '@/test/cli';
import { table } from '@/test/records';
import { createScratch } from '@/test/scratch';
import { shardName, shards } from '@/test/shards';

const scratch = createScratch();
afterAll(scratch.remove);

function save(name, content) {
  const path = join(scratch.folder, name);
  writeFileSync(path, JSON.stringify(Array.isArray(content) ? content.flat() : content));
  return path;
}

test("tomorrow's shard and the oldest one's expiry fail no gate, and a new column does", async () => {
  const base = save('base.json', shards(0, 3));
  const head = save('head.json', shards(1, 4));
  const grown = save('grown.json', [...shards(1, 3), table(shardName(4), 'id, email, ssn')]);
  const { findings } = await lineamentJson(['scan', '--from', base]);
  const dismissals = findings.map(({ id, severity, extent }) => ({ id, severity, extent, reason: 'Known.' }));
  const policy = save('shards.json', { dismissals });
  const codesFor = (next) =>
    Promise.all(
      [
        ['scan', '--from', next, '--baseline', base, '--policy', policy],
        ['check', '--base', base, '--head', next, '--strict'],
      ].map(async (args) => (await lineament([...args, '--fail-on', 'low'])).code),
    );
  expect(await codesFor(head)).toEqual([0, 0]);
  expect(await codesFor(grown)).toEqual([1, 1]);
});
