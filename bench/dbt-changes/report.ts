import { createPatch } from 'diff';
import { type Answer, isRight, POLICY } from './check-case';
import { CLASSES } from './classify';
import type { Case } from './collect-cases';

export interface Result extends Case {
  answer: Answer;
}

const VERDICTS = ['safe', 'breaking', 'cannot-tell', 'error'] as const;

const MIN_SHARE_NAMED = 0.9;

const MAX_SHARE_STOPPED = 0.05;

/** The table of classes and verdicts, then the three targets. */
export function summarise(results: Result[]): { text: string; isMet: boolean } {
  const count = (kind: string, ...verdicts: string[]): number =>
    results.filter(({ truth, answer }) => truth.kind === kind && verdicts.includes(answer.verdict)).length;
  const [failing, harmless] = [count('dbt fails', ...VERDICTS), count('harmless', ...VERDICTS)];
  const [passed, named] = [count('dbt fails', 'safe'), count('dbt fails', 'breaking')];
  const stopped = harmless - count('harmless', 'safe');
  const located = results.filter(({ answer }) => answer.verdict === 'breaking' && answer.namesFailure).length;
  const lines = [
    `| ${results.length} mutations | ${VERDICTS.join(' | ')} |`,
    `|---${'|---'.repeat(VERDICTS.length)}|`,
    ...CLASSES.filter((kind) => kind !== 'does not compile').map(
      (kind) => `| ${kind} | ${VERDICTS.map((verdict) => count(kind, verdict)).join(' | ')} |`,
    ),
    '',
    `dbt fails, and check says safe: ${share(passed, failing)}. The target is none.`,
    `dbt fails, and check says breaking: ${share(named, failing)}. The target is ${MIN_SHARE_NAMED * 100}%.`,
    `  and its report names a node that dbt failed on: ${share(located, failing)}.`,
    `Harmless, and check does not say safe: ${share(stopped, harmless)}. The target is under ${MAX_SHARE_STOPPED * 100}%.`,
  ];
  const isMet = passed === 0 && named >= failing * MIN_SHARE_NAMED && stopped <= harmless * MAX_SHARE_STOPPED;
  return { text: lines.join('\n'), isMet };
}

const share = (part: number, whole: number): string =>
  `${part} of ${whole} (${((100 * part) / (whole || 1)).toFixed(1)}%)`;

/** A line for each wrong answer. Within a kind of miss, the smallest changes come first. */
export function listMisses(results: Result[]): string {
  const misses = results
    .filter((result) => !isRight(result, result.answer))
    .sort((a, b) => a.mutation.reached.length - b.mutation.reached.length);
  const headingOf = ({ truth, answer }: Result): string => `${truth.kind}, and check says ${answer.verdict}`;
  return [...new Set(misses.map(headingOf))]
    .sort()
    .flatMap((heading) => [
      `\n${heading}`,
      ...misses.filter((miss) => headingOf(miss) === heading).map(lineOf),
    ])
    .join('\n');
}

function lineOf({ id, mutation, truth, answer }: Result): string {
  const left = new Set(mutation.reached.filter(({ isAdapted }) => !isAdapted).map(({ place }) => place));
  const reason = (answer.verdict === 'safe' ? truth.evidence : answer.summary).replace(/\s+/g, ' ');
  return `  ${id} [${mutation.compileIn}] ${mutation.title} {${[...left].join('; ')}} ${reason.slice(0, 200)}`;
}

/** All that is needed to study one case. */
export function describeCase({ id, mutation, baseFiles, base, head, truth, answer }: Result): string {
  const paths = [...new Set([...Object.keys(baseFiles), ...Object.keys(mutation.files)])];
  return [
    ...Object.entries(baseFiles).map(([path, text]) => `==> ${path}\n${text}`),
    ...paths
      .filter((path) => baseFiles[path] !== mutation.files[path])
      .map((path) => createPatch(path, baseFiles[path] ?? '', mutation.files[path] ?? '')),
    `${id}: ${mutation.title}, compiled in ${mutation.compileIn}`,
    `${truth.kind}: ${truth.evidence}`,
    `${answer.verdict}: ${answer.summary}`,
    `lineament check --base ${base} --head ${head} --policy ${POLICY}`,
  ].join('\n');
}
