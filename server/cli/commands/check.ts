import { LineamentError } from '@/engine/base/errors';
import type { Severity } from '@/engine/base/severity';
import { AspectStore } from '@/engine/catalog/aspects/store';
import type { Build } from '@/engine/check/builds';
import { checkBuilds } from '@/engine/check/check';
import type { CheckReport } from '@/engine/check/check-report';
import { gateOf } from '@/engine/check/gate';
import { alignHead, buildOf, type Side } from '@/engine/check/prepare-builds';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import { checkMarkdown } from '@/engine/reports/check-markdown';
import { checkSarif } from '@/engine/reports/check-sarif';
import { version } from '@/package.json';
import { saveFile } from '@/server/measure/save-file';
import { assemble, choosePolicy, loadStore } from '../load';
import { loadPolicy } from '../load-policy';
import { createLocator, repositoryPath } from '../locate';
import { EXIT_OF_VERDICT, type Outcome } from '../outcome';
import { checkText } from '../reporters/check-text';
import { jsonReport } from '../reporters/json';

export interface CheckOptions {
  base: string[];
  head: string[];
  from?: string[];
  policy?: string;
  strict?: boolean;
  failOn?: Severity;
  now?: Date;
  markdown?: string;
  sarif?: string;
  format: 'text' | 'json' | 'markdown' | 'sarif';
}

export async function runCheck(options: CheckOptions): Promise<Outcome> {
  const given = await loadPolicy(options.policy);
  const beyond = options.from && (await loadStore(options.from)).store;
  const [before, after] = [await storesOf(options.base, beyond), await storesOf(options.head, beyond)];
  // The base's policy, so that a change cannot bring its own excuse in through the catalog.
  const policy = choosePolicy(options, given, takeStoredPolicy(before.whole));
  for (const store of [before.own, after.own, after.whole]) takeStoredPolicy(store);
  alignHead(after, before);
  const [base, head] = [await assembleSide(before, '--base'), await assembleSide(after, '--head')];

  const source = options.head.at(-1) ?? '.';
  const report = checkBuilds({
    ...{ base, head, policy, isStrict: options.strict ?? false },
    now: options.now?.getTime() ?? Date.now(),
    locator: createLocator(options.head, (asset) => head.codeOf(asset)),
  });
  const reporters = {
    text: checkText,
    json: jsonReport,
    markdown: (result: CheckReport) => [checkMarkdown(result)],
    sarif: (result: CheckReport) => [
      `${JSON.stringify(checkSarif(result, version, { file: repositoryPath(source), line: 1 }), null, 2)}\n`,
    ],
  };
  for (const format of ['markdown', 'sarif'] as const) {
    const path = options[format];
    if (path !== undefined) await saveFile(path, reporters[format](report));
  }

  return {
    output: reporters[options.format](report),
    exitCode: EXIT_OF_VERDICT[gateOf(report, policy, options)],
  };
}

/** What lies beyond is read once, and each side is laid over a copy of it. */
async function storesOf(
  references: readonly string[],
  beyond: AspectStore | undefined,
): Promise<Side<AspectStore>> {
  const { store: own } = await loadStore(references);
  if (!beyond) return { own, whole: own };
  const copy = Object.assign(new AspectStore(), structuredClone({ ...beyond }));
  return { own, whole: (await loadStore(references, { onto: copy, isQuiet: true })).store };
}

async function assembleSide({ own, whole }: Side<AspectStore>, flag: string): Promise<Build> {
  // A pull request is often compiled against tables that were built before it.
  const catalog = await assemble(own, { isSqlNewer: true });
  // An empty side would make every table new or dropped.
  if (catalog.size.datasets === 0) throw new LineamentError('bad-input', `${flag} holds no datasets.`);
  const beyond = whole === own ? catalog : await assemble(whole, { isQuiet: true, isSqlNewer: true });
  return buildOf({ own: catalog, whole: beyond }, own);
}
