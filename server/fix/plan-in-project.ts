import type { Catalog } from '@/engine/catalog/types';
import type { ChangeReview } from '@/engine/change/review';
import type { FixPlan } from '@/engine/fix/plan';
import { planFix } from '@/engine/fix/plan-fix';
import { Project } from '@/engine/fix/project';
import { withChecker } from '@/server/warehouse/sql-checker';
import { type DbtSettings, fingerprintOf, readCode, readConfig, readManifest } from './read-project';

export interface PlannedFix {
  plan: FixPlan;
  /** That of the code that the plan was made from. */
  fingerprint: string;
}

export async function planInProject(
  catalog: Catalog,
  review: ChangeReview,
  settings: DbtSettings,
): Promise<PlannedFix> {
  const config = await readConfig(settings.folder);
  const outline = { name: config.name, manifest: await readManifest(settings, config), files: new Map() };
  // Seeds can be large, so only the one that changes is read.
  const changed = new Project(outline, catalog).nodeOf(catalog.byUrn.get(review.subject.asset));
  const files = await readCode(settings.folder, config, changed?.path);
  const plan = await withChecker((checker) =>
    planFix({
      catalog,
      review,
      project: { ...outline, files },
      parse: (text, grammar) => checker.parse(text, grammar),
    }),
  );
  return { plan, fingerprint: fingerprintOf(files) };
}
