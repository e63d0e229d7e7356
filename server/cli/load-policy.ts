import { DEFAULT_POLICY, type Policy } from '@/engine/policy/policy';

export async function loadPolicy(source: string | undefined): Promise<Policy> {
  // Loaded on demand, so that a command with no policy does not start the YAML parser.
  return source === undefined ? DEFAULT_POLICY : (await import('./policy-file')).readPolicy(source);
}
