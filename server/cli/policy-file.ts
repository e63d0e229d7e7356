import type { Policy } from '@/engine/policy/policy';
import { parsePolicyText } from '@/engine/policy/policy-text';
import { readText } from './read-text';

export async function readPolicyFile(path: string): Promise<Policy> {
  return parsePolicyText(await readText(path), path);
}
