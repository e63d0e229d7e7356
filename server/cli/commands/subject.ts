import { resolveColumn, resolveTable } from '@/engine/change/resolve-column';
import { subjectScript } from '@/engine/reports/subject-script';
import { planSubject, type SubjectPlan } from '@/engine/subject/plan';
import { loadCatalogAndPolicy } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { jsonReport } from '../reporters/json';
import { subjectText } from '../reporters/subject-text';

export interface SubjectOptions {
  from: string[];
  asset: string;
  column: string;
  policy?: string;
  format: keyof typeof REPORTERS;
}

const REPORTERS = {
  text: subjectText,
  json: jsonReport,
  'access-sql': (plan: SubjectPlan) => [subjectScript(plan, 'select')],
  'erasure-sql': (plan: SubjectPlan) => [subjectScript(plan, 'delete')],
};

export async function runSubject(options: SubjectOptions): Promise<Outcome> {
  const { catalog, policy } = await loadCatalogAndPolicy(options, { isLineageOnly: true });
  const start = resolveColumn(resolveTable(catalog, options.asset), options.column);
  return { output: REPORTERS[options.format](planSubject(catalog, policy, start)), exitCode: EXIT.ok };
}
