import { parseArgs } from 'node:util';
import { count } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import { compareWithStandIn } from './compare';

const USAGE = `Usage: npm run test:live -- --url ADDRESS [--wait SECONDS]

It creates, edits and deletes assets of its own in that DataHub, so name one that you can spare, such as a
quickstart's GMS. There is no default address. A token, if one is needed, goes in DATAHUB_GMS_TOKEN.`;

const print = (line) => console.log(printable(line));

function printResult({ name, expected, actual, isSame }) {
  print(`${isSame ? 'same   ' : 'DIFFERS'}  ${name}`);
  if (isSame) return;
  print(`           stand-in: ${JSON.stringify(expected)}`);
  print(`           server:   ${JSON.stringify(actual)}`);
}

async function main() {
  const { values } = parseArgs({
    options: { url: { type: 'string' }, wait: { type: 'string', default: '60' } },
  });
  if (!values.url || !/^\d+$/.test(values.wait)) throw new Error(USAGE);
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => interruption.abort());
  const { signal } = interruption;

  const { version, results, left } = await compareWithStandIn(
    { url: values.url, token: process.env.DATAHUB_GMS_TOKEN },
    { patience: Number(values.wait) * 1000, signal, onResult: printResult },
  );
  for (const { urn, reason } of left) print(`Could not delete ${urn}: ${reason}`);
  const same = results.filter(({ isSame }) => isSame).length;
  print(
    `DataHub ${version ?? 'of an unknown version'} agrees with the stand-in on ${same} of ${count(results.length, 'step')}.`,
  );
  if (left.length === 0) print('Everything that the test created has been deleted.');
  if (signal.aborted) throw new Error('The test was stopped before its end.');
  return same === results.length && left.length === 0 ? 0 : 1;
}

process.exitCode = await main().catch((error) => {
  console.error(error.message);
  return 2;
});
