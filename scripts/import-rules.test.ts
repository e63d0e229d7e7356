import { expect, test } from 'vitest';
import { violationsIn } from './import-rules';

test.each([
  ['components/a.tsx', "import type { A } from '@/server/a';"],
  ['components/a.tsx', "import { a } from '@/engine/a';\nimport { b } from 'react';"],
  ['server/a.ts', "import { a } from '../engine/a';\nimport { b } from 'node:fs';"],
  ['app/page.tsx', "export { A as default } from '@/components/a';"],
])('%s may hold %s', (path, source) => {
  expect(violationsIn(path, source)).toEqual([]);
});

test.each([
  ['components/a.tsx', "import { a } from '@/server/a';"],
  ['components/a.tsx', "import {\n  type A,\n  a,\n} from '../server/a';"],
  ['engine/a.ts', "import type { A } from '@/server/a';"],
  ['engine/a.ts', "import { readFile } from 'node:fs';"],
  ['server/a.ts', "const a = await import('@/components/a');"],
  ['server/a.ts', "import '@/test/records';"],
])('%s may not hold %s', (path, source) => {
  expect(violationsIn(path, source)).toHaveLength(1);
});
