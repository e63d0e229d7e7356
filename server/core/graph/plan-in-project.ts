import type { Catalog } from '@/engine/catalog/types';
import type { ChangeReview } from '@/engine/change/review';
import type { FixPlan } from '@/engine/dbt-fix/plan';
import { planFix } from '@/engine/dbt-fix/plan-fix';
import { Project } from '@/engine/dbt-fix/project';
import { homeFolder } from '@/server/platform/home';
import {
  type DbtSettings,
  fingerprintOf,
  manifestPathOf,
  readCode,
  readConfig,
  readManifest,
} from '@/server/sources/dbt/read-project';
import { openSources } from '@/server/sources/open-sources';
import { readSources } from '@/server/sources/read-sources';
import { assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { withChecker } from '@/server/sources/sql/sql-checker';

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
  // DataHub holds a project's models, and not its hooks, settings or tests.
  const projectCatalog =
    catalog.project.size > 0 ? catalog : await readCatalog(manifestPathOf(settings, config));
  const plan = await withChecker((checker) =>
    planFix({
      catalog,
      projectCatalog,
      review,
      project: { ...outline, files },
      parse: (text, grammar) => checker.parse(text, grammar),
    }),
  );
  return { plan, fingerprint: fingerprintOf(files) };
}

async function readCatalog(manifest: string): Promise<Catalog> {
  const { store } = await readSources(await openSources([manifest], undefined));
  return assembleCatalog(store, { home: homeFolder() });
}
