import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { describeWrites } from './describe-writes';

const { writeBack } = DEFAULT_POLICY;

test('only the default policy promises that nothing is written without approval', () => {
  expect(describeWrites(writeBack)).toContain('writes nothing else');
  expect(describeWrites({ ...writeBack, autoApply: ['label'], recordScans: true })).toContain(
    'applies label fixes and records each scan there without approval',
  );
});
