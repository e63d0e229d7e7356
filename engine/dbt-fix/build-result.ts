import * as z from 'zod';
import { count, listOf, truncate } from '@/engine/base/prose';

export const buildResultSchema = z.object({
  /** Only a build in which everything passed is verified. */
  status: z.enum(['verified', 'failed']),
  target: z.string(),
  /** The last that was run. */
  command: z.string(),
  dbtVersion: z.string().nullable(),
  /** Models, seeds and snapshots that were built, and tests that passed. */
  built: z.number(),
  tested: z.number(),
  failures: z.array(z.object({ name: z.string(), message: z.string() })),
  /** The view that stood in for a source. */
  standIn: z.string().nullable(),
});
export type BuildResult = z.output<typeof buildResultSchema>;

export const runResultsSchema = z.object({
  metadata: z.object({ dbt_version: z.string().nullish() }),
  results: z.array(z.object({ unique_id: z.string(), status: z.string(), message: z.string().nullish() })),
});

export type RunResults = z.output<typeof runResultsSchema>;

const PASSING = /^(success|pass|warn)$/;
const MAX_MESSAGE_LENGTH = 600;

/** `code` is the project's text. */
export function judgeRun(
  { metadata, results }: RunResults,
  { mustRun, hasSucceeded, code }: { mustRun: readonly string[]; hasSucceeded: boolean; code: string },
): Pick<BuildResult, 'status' | 'dbtVersion' | 'built' | 'tested' | 'failures'> {
  const passed = results.filter(({ status }) => PASSING.test(status)).map(({ unique_id: id }) => id);
  const errors = results
    .filter(({ status }) => /error|fail/.test(status))
    .map(({ unique_id: id, message }) => ({
      name: nameIn(id),
      message: truncate(withoutValues(message ?? 'It failed.', code), MAX_MESSAGE_LENGTH),
    }));
  const unbuilt = mustRun
    .filter((id) => !passed.includes(id))
    .map((id) => ({ name: nameIn(id), message: 'dbt did not run it in this target.' }));
  const failures = errors.length > 0 ? errors : unbuilt;
  return {
    status: hasSucceeded && failures.length === 0 ? 'verified' : 'failed',
    dbtVersion: metadata.dbt_version ?? null,
    built: passed.filter((id) => /^(model|seed|snapshot)\./.test(id)).length,
    tested: passed.filter((id) => /^(unit_)?test\./.test(id)).length,
    failures,
  };
}

const nameIn = (id: string): string => id.split('.')[2] ?? id;

/** A warehouse quotes the value that a cast failed on. What the project's own code does not hold is taken for data. */
function withoutValues(message: string, code: string): string {
  const known = code.toLowerCase();
  return message
    .replace(
      /'[^\n]*?'(?!\w)|"[^"\n]*"|(?<!\b(?:line|got) )(?<![\w.(,])-?\d[\d.:-]*(?!\w)|(?<=value: ).+/gi,
      (value) => (known.includes(value.replace(/^['"]|['"]$/g, '').toLowerCase()) ? value : '…'),
    )
    .replace(/\n\s*compiled code at .*/i, '')
    .trim();
}

export function describeBuild({ status, target, built, tested, failures }: BuildResult): string {
  if (status === 'verified')
    return `dbt build passed on the target ${target}: ${count(built, 'model')} and ${count(tested, 'test')}.`;
  const names = listOf(failures.map(({ name }) => name));
  return `dbt build failed on the target ${target}${names && `, at ${names}`}.`;
}
