import { parse, stringify } from 'yaml';
import { LineamentError, messageOf } from '@/engine/base/errors';
import { hasTooManyOpenBrackets, TOO_DEEP } from '@/engine/base/nesting';
import { type Policy, parsePolicy } from './policy';

const MAX_LENGTH = 16 * 2 ** 20;

/** JSON is YAML, so one parser reads both. */
export function parsePolicyText(text: string, source: string): Policy {
  if (text === '') throw new LineamentError('bad-input', `${source} is empty.`);
  if (text.length > MAX_LENGTH)
    throw new LineamentError('bad-input', `${source} is over 16 MB, which no policy is.`);
  if (hasTooManyOpenBrackets(text)) throw new LineamentError('bad-input', `${source} is ${TOO_DEEP}.`);
  let value: unknown;
  try {
    // A key with nothing under it takes its default.
    value = parse(text.replace(/\r\n?/g, '\n'), (_key, member) => member ?? undefined);
  } catch (error) {
    throw new LineamentError('bad-input', `${source} is not YAML or JSON: ${messageOf(error)}`);
  }
  return parsePolicy(value, source);
}

export function formatPolicy(policy: object): string {
  return stringify(policy, { lineWidth: 0, aliasDuplicateObjects: false });
}
