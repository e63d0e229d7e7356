import { join } from 'node:path';
import { runCheck } from '@/server/cli/commands/check';
import type { Case } from './collect-cases';

export const POLICY = join(import.meta.dirname, 'policy.yml');

export interface Answer {
  verdict: 'safe' | 'breaking' | 'cannot-tell' | 'error';
  summary: string;
  /** Whether the report holds the name or the file of a node that dbt failed on. */
  namesFailure: boolean;
}

/** Runs the command in this process, since starting it would cost more than its work. */
export async function checkCase({ base, head, truth }: Case): Promise<Answer> {
  try {
    const { output } = await runCheck({ base: [base], head: [head], policy: POLICY, format: 'json' });
    const text = [...output].join('');
    const { verdict, summary } = JSON.parse(text);
    const namesFailure = truth.failures.some(({ node, file }) => text.includes(node) || text.includes(file));
    return { verdict, summary, namesFailure };
  } catch (error) {
    return { verdict: 'error', summary: String(error), namesFailure: false };
  }
}

/** Where dbt builds a harmful head, any answer but `safe` stops it. */
export function isRight({ truth }: Case, { verdict }: Answer): boolean {
  if (truth.kind === 'harmless') return verdict === 'safe';
  return verdict === 'breaking' || (verdict === 'cannot-tell' && truth.kind !== 'dbt fails');
}
