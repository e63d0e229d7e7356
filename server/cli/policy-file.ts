import type { Policy } from '@/engine/policy/policy';
import { parsePolicyText } from '@/engine/policy/policy-text';
import { fetchPolicyText } from './fetch-policy';
import { readText } from './read-text';

export const isConsoleUrl = (source: string): boolean => /^https?:\/\//i.test(source);

/** From a file, or from a console. */
export async function readPolicy(source: string): Promise<Policy> {
  const text = isConsoleUrl(source)
    ? await fetchPolicyText(source, process.env.LINEAMENT_TOKEN)
    : await readText(source);
  return parsePolicyText(text, source);
}
