import { reviewChange } from '@/engine/change/review-change';
import { type ChangeOptions, changeIn } from '../change-options';
import { loadCatalogAndPolicy } from '../load';
import { createLocator } from '../locate';
import { EXIT_OF_VERDICT, type Outcome } from '../outcome';
import { reviewText } from '../reporters/change-text';
import { jsonReport } from '../reporters/json';

export interface ImpactOptions extends ChangeOptions {
  from: string[];
  policy?: string;
  now?: Date;
  format: keyof typeof REPORTERS;
}

const REPORTERS = { text: reviewText, json: jsonReport };

export async function runImpact(options: ImpactOptions): Promise<Outcome> {
  const request = { asset: options.asset, column: options.column, change: changeIn(options) };
  const { catalog, policy } = await loadCatalogAndPolicy(options);
  const now = options.now?.getTime() ?? Date.now();
  const review = reviewChange(catalog, policy, request, now, createLocator(options.from));
  return { output: REPORTERS[options.format](review), exitCode: EXIT_OF_VERDICT[review.verdict] };
}
