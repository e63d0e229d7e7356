import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DETECTORS } from '@/engine/detectors';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { isRecord } from '@/engine/util/collections';
import { createProgram } from '@/server/cli/program';

const missingFrom = (page, phrases) =>
  phrases.filter((phrase) => !readFileSync(`docs/${page}.md`, 'utf8').includes(phrase));

test('every detector has a section', () => {
  expect(
    missingFrom(
      'detectors',
      DETECTORS.map(({ name }) => `## ${name}\n`),
    ),
  ).toEqual([]);
});

test('every command and flag is documented', () => {
  const phrases = createProgram().commands.flatMap((command) => [
    `## ${command.name()}\n`,
    ...command.options.filter(({ hidden }) => !hidden).map(({ long }) => `\`${long}\``),
  ]);
  expect(missingFrom('cli', phrases)).toEqual([]);
});

test('every key of the policy is documented', () => {
  const keys = Object.entries(DEFAULT_POLICY).flatMap(([key, value]) =>
    isRecord(value) ? Object.keys(value).map((inner) => `${key}.${inner}`) : [key],
  );
  expect(
    missingFrom(
      'policy',
      keys.map((key) => `| \`${key}\` |`),
    ),
  ).toEqual([]);
});
