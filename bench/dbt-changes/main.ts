import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { checkCase } from './check-case';
import { collectCases } from './collect-cases';
import { describeCase, listMisses, type Result, summarise } from './report';

const MUTATIONS_PER_SEED = 10;

const { values } = parseArgs({
  options: {
    seeds: { type: 'string', default: '1-60' },
    case: { type: 'string' },
    cache: { type: 'string', default: join(tmpdir(), 'lineament-dbt-changes') },
  },
});
const [, first, last = first] = /^(\d+)(?:-(\d+)|\.\d+)?$/.exec(values.case ?? values.seeds) ?? [];
if (!(Number(first) <= Number(last)))
  throw new Error('Usage: npm run test:dbt -- [--seeds FIRST-LAST | --case SEED.INDEX] [--cache FOLDER]');
const seeds = Array.from({ length: Number(last) - Number(first) + 1 }, (_, at) => Number(first) + at);
process.env.LINEAMENT_HOME = join(values.cache, 'home');

const results: Result[] = [];
let uncompiled = 0;
for await (const each of collectCases({ seeds, mutationsPerSeed: MUTATIONS_PER_SEED, cache: values.cache })) {
  if (values.case && each.id !== values.case) continue;
  if (each.truth.kind === 'does not compile') uncompiled++;
  else results.push({ ...each, answer: await checkCase(each) });
}

if (values.case) console.log(results.map(describeCase).join('\n'));
else {
  const { text, isMet } = summarise(results);
  console.log(`${listMisses(results)}\n\n${text}`);
  console.log(`${uncompiled} more fail in dbt compile, which leaves nothing to check.`);
  process.exitCode = isMet ? 0 : 1;
}
