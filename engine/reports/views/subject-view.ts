import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { Place } from '@/engine/catalog/place';
import { resolveColumn, resolveTable } from '@/engine/change/resolve-column';
import { subjectContextOf } from '@/engine/subject/context';
import { planSubject, type SubjectPlan } from '@/engine/subject/plan';
import { canStartFrom, explainRefusal, suggestStarts } from '@/engine/subject/start';
import type { ViewContext } from './view-context';

export type SubjectView = {
  table: AssetSummary;
  /** The table's columns that identify one person. */
  choices: string[];
  column: string | null;
} & ({ plan: SubjectPlan } | { plan: null; refusal: string });

export interface SubjectStart {
  asset: AssetSummary;
  column: string;
}

/** With no column, it starts from the table's key. */
export function subjectView({ catalog, policy, summarize }: ViewContext, place: Place): SubjectView {
  const context = subjectContextOf(catalog, policy);
  const table = resolveTable(catalog, place.asset);
  const usable = table.columns.filter((column) => canStartFrom(context, column));
  const key = usable.find((column) => column === context.classifier.personKeyOf(table)) ?? usable[0];
  const start = place.column === null ? key : resolveColumn(table, place.column);
  const view = {
    table: summarize(table),
    choices: usable.map(({ name }) => name),
    column: start?.name ?? null,
  };
  if (!start)
    return { ...view, plan: null, refusal: "This table has no person's key, email address or the like." };
  if (!usable.includes(start)) return { ...view, plan: null, refusal: explainRefusal(context, start) };
  return { ...view, plan: planSubject(catalog, policy, start) };
}

export function subjectStarts({ catalog, policy, summarize }: ViewContext, _: null): SubjectStart[] {
  return suggestStarts(subjectContextOf(catalog, policy)).map(({ asset, name }) => ({
    asset: summarize(asset),
    column: name,
  }));
}
