import * as z from 'zod';
import { LineamentError } from '@/engine/base/errors';

const optional = z.string().trim().default('');
const required = z.string('is required').trim().min(1, 'is required');
const flag = z.stringbool('must be true or false');

const schema = z.object({
  base: required,
  head: required,
  from: optional.transform((lines) => lines.split('\n').flatMap((line) => line.trim() || [])),
  'datahub-token': optional,
  policy: optional,
  strict: flag,
  'fail-on': optional,
  'cannot-tell': z.enum(['fail', 'warn'], 'must be fail or warn'),
  comment: flag,
  'comment-key': z.string().regex(/^\w+([-./]\w+)*$/, 'must be letters and digits, joined by - . or /'),
  'github-token': optional,
  'pull-request': optional,
});

export type ActionInputs = z.output<typeof schema>;

export const INPUT_PREFIX = 'GATE_';

/** action.yml hands `fail-on` over as GATE_FAIL_ON. */
export function readInputs(env: NodeJS.ProcessEnv): ActionInputs {
  const names = Object.keys(schema.shape);
  const given = names.map((name) => [name, env[INPUT_PREFIX + name.toUpperCase().replaceAll('-', '_')]]);
  const parsed = schema.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) => `The input ${String(path[0])} ${message}.`);
  throw new LineamentError('bad-input', faults.join(' '));
}

/** With `=`, a value that begins with a dash is still a value. */
export function checkArguments(inputs: ActionInputs): string[] {
  const valued = (['base', 'head', 'from', 'policy', 'fail-on'] as const).flatMap((name) =>
    [inputs[name]].flat().flatMap((value) => (value ? `--${name}=${value}` : [])),
  );
  return ['check', ...valued, ...(inputs.strict ? ['--strict'] : [])];
}
