import type * as z from 'zod';
import { capitalize, count, formatNumber } from './prose';
import { singular, wordsOf } from './words';

const EXPECTED: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of keys and values',
};

/** For Zod's `error` option: what to do about a fault, in a form's words. A schema's own message outranks it. */
export function plainFault(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input == null ? 'Fill this in.' : `Give ${EXPECTED[issue.expected] ?? 'another value'}.`;
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return 'Fill this in.';
      return `Give ${issue.inclusive === false ? 'more than' : 'at least'} ${amount(issue.minimum, issue.origin)}.`;
    case 'too_big':
      return `Give ${issue.inclusive === false ? 'less than' : 'at most'} ${amount(issue.maximum, issue.origin)}.`;
    case 'invalid_value':
      return `Choose one of ${issue.values.join(', ')}.`;
    case 'unrecognized_keys':
      return `There is no setting called ${issue.keys.join(' or ')}.`;
    default:
      return 'This value is not valid.';
  }
}

function amount(limit: number | bigint, origin: string): string {
  if (origin === 'string') return count(Number(limit), 'character');
  return origin === 'array' ? count(Number(limit), 'entry', 'entries') : formatNumber(Number(limit));
}

/** `platforms.1.expectedAssets` is "Platform 2, expected assets". */
export function describePath(path: readonly PropertyKey[]): string {
  const parts = path.flatMap((part, at) => {
    if (typeof part === 'number') return [];
    const [name, index] = [wordsOf(String(part)).join(' '), path[at + 1]];
    return typeof index === 'number' ? `${singular(name)} ${index + 1}` : name;
  });
  return capitalize(parts.join(', '));
}

/** The same with the field's name, where nothing else will point at the field. */
export function namedFault(issue: z.core.$ZodRawIssue): string {
  return `${describePath(issue.path ?? []) || 'The request'}: ${plainFault(issue)}`;
}
