import { findingTask, reviewTask } from '@/engine/assistant/briefs';
import { findFinding } from '@/engine/assistant/find-finding';
import { LineamentError } from '@/engine/base/errors';
import { reviewChange } from '@/engine/change/review-change';
import { assetsNamedBy } from '@/engine/findings/finding';
import { shortenFinding } from '@/engine/findings/shorten-findings';
import { createViewContext } from '@/engine/reports/views/view-context';
import { Assistant, type AssistantOptions } from '../assistant';
import { type ChangeOptions, changeIn } from '../change-options';
import { loadCatalogAndPolicy } from '../load';
import { loadScan, type ScanSource } from '../load-scan';
import { EXIT, type Outcome } from '../outcome';
import { modelLines, plainFinding } from '../reporters/assistant-text';
import { printLines, reviewText } from '../reporters/change-text';
import { jsonReport } from '../reporters/json';

type ExplainOptions = AssistantOptions & ScanSource & Partial<ChangeOptions> & { finding?: string };

/** It is no gate: whatever the model does, the plain result is printed and the exit code is 0. */
export async function runExplain(options: ExplainOptions): Promise<Outcome> {
  const assistant = new Assistant(options);
  const { finding, asset, column } = options;
  if (finding !== undefined) return explainFinding(assistant, options, finding);
  if (asset !== undefined && column !== undefined)
    return explainChange(assistant, { ...options, asset, column });
  throw new LineamentError(
    'bad-input',
    'Give --finding, or a change: --asset, --column and what happens to it.',
  );
}

async function explainFinding(assistant: Assistant, options: ExplainOptions, id: string): Promise<Outcome> {
  const { context, result } = await loadScan(options);
  const finding = shortenFinding(findFinding(result, id));
  const consultation = await assistant.ask(findingTask(context, 'explain', finding), context);
  const assets = assetsNamedBy(finding).flatMap((urn) => context.catalog.byUrn.get(urn) ?? []);
  const output =
    options.format === 'json'
      ? jsonReport({ finding, ...consultation, assets: assets.map(context.summarize) })
      : printLines([...plainFinding(finding), '', ...modelLines(consultation)]);
  return { output, exitCode: EXIT.ok };
}

async function explainChange(
  assistant: Assistant,
  options: ExplainOptions & ChangeOptions,
): Promise<Outcome> {
  const request = { asset: options.asset, column: options.column, change: changeIn(options) };
  const { catalog, policy } = await loadCatalogAndPolicy(options);
  const review = reviewChange(catalog, policy, request, options.now?.getTime() ?? Date.now());
  const context = createViewContext(catalog, policy);
  const consultation = await assistant.ask(reviewTask(context, review), context);
  const output =
    options.format === 'json'
      ? jsonReport({ review, ...consultation, assets: review.assets })
      : [...reviewText(review), ...printLines(['', ...modelLines(consultation)])];
  return { output, exitCode: EXIT.ok };
}
