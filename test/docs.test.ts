import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isRecord } from '@/engine/base/collections';
import { DETECTORS } from '@/engine/detectors';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { createProgram } from '@/server/cli/program';

const manual = readdirSync('docs')
  .filter((name) => name.endsWith('.md'))
  .map((name) => readFileSync(`docs/${name}`, 'utf8'))
  .join('\n');
const undocumented = (phrases) => phrases.filter((phrase) => !manual.includes(phrase));

test('every detector has a section', () => {
  expect(undocumented(DETECTORS.map(({ name }) => `## ${name}\n`))).toEqual([]);
});

test('every command and flag is documented', () => {
  const phrases = createProgram().commands.flatMap((command) => [
    `## ${command.name()}\n`,
    ...command.options.filter(({ hidden }) => !hidden).map(({ long }) => `\`${long}\``),
  ]);
  expect(undocumented(phrases)).toEqual([]);
});

test('every example of a command is one that the command line takes', async () => {
  const inBlocks = manual.replaceAll('\\\n', '').matchAll(/^ *lineament ([a-z].*)/gm);
  const inTable = readFileSync('README.md', 'utf8').matchAll(/\| `lineament ([^`]+)`/g);
  const examples = [...inBlocks, ...inTable]
    .map(([, line]) => line)
    .filter((line) => !line.includes('$demo'));
  expect(examples.length).toBeGreaterThan(20);
  for (const example of examples) {
    const program = createProgram();
    for (const command of program.commands) command.action(() => undefined);
    const words = example.replace(/ +[#>] .*/, '').match(/(?:"[^"]*"|\S)+/g);
    await expect(program.parseAsync(words, { from: 'user' }), example).resolves.toBe(program);
  }
});

test('every key of the policy is documented', () => {
  const keys = Object.entries(DEFAULT_POLICY).flatMap(([key, value]) =>
    isRecord(value) ? Object.keys(value).map((inner) => `${key}.${inner}`) : [key],
  );
  expect(undocumented(keys.map((key) => `| \`${key}\` |`))).toEqual([]);
});
