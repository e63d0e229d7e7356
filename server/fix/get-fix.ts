import { LineamentError } from '@/engine/base/errors';
import type { Hunk } from '@/engine/dbt-fix/patch';
import type { Leftover } from '@/engine/dbt-fix/plan';
import { branchNameOf } from '@/engine/dbt-fix/pull-request';
import type { Override, Refusal } from '@/engine/dbt-fix/refusal';
import type { Caller } from '@/server/core/caller';
import { type FixRequest, openCase, planCase } from './fix-case';
import { projectOf, type RegisteredProject } from './projects';

export interface FileDiff {
  path: string;
  purpose: string;
  hunks: Hunk[];
}

export interface PlanView {
  /** These two find its builds. The digest changes with the edits and with the project's code. */
  key: string;
  digest: string;
  files: FileDiff[];
  patch: string;
  leftovers: Leftover[];
  notes: string[];
  branchName: string;
  isBuildable: boolean;
}

export type FixView = { project: RegisteredProject | null; override: Override | null } & (
  | { state: 'refused'; refusal: Refusal }
  | { state: 'no-project' }
  /** The project cannot be read, or does not hold the table. */
  | { state: 'unplanned'; reason: string }
  | { state: 'planned'; plan: PlanView }
);

export async function getFix(caller: Caller, request: FixRequest): Promise<FixView> {
  const fixCase = await openCase(caller, request);
  const { key, refusal, override } = fixCase;
  const project = await projectOf(caller, request.catalogId);
  if (refusal && !override) return { state: 'refused', refusal, project, override };
  if (!project) return { state: 'no-project', project, override };
  try {
    const { plan, patch, hunks, digest } = await planCase(caller, request.catalogId, fixCase, project);
    const { edits, leftovers, notes, recipe } = plan;
    const files = edits.map(({ path, purpose }, at) => ({ path, purpose, hunks: hunks[at] ?? [] }));
    const view = {
      key,
      digest,
      files,
      patch,
      leftovers,
      notes,
      branchName: branchNameOf(plan),
      isBuildable: recipe !== null,
    };
    return { state: 'planned', plan: view, project, override };
  } catch (error) {
    if (error instanceof LineamentError)
      return { state: 'unplanned', reason: error.message, project, override };
    throw error;
  }
}
