import type { Asset, Edge, Vertex } from '@/engine/catalog/types';
import type { Form } from '@/engine/policy/categories';
import type { Holding } from './holdings';

export type FlowForm = Form | 'aggregated';

/**
 * `value` is in a column. `picked` is a table whose rows the data chose, so that being in it tells of a person.
 * `within` is somewhere in an asset that shows no column for it, as a chart or a model.
 */
export type Manner = 'value' | 'picked' | 'within';

/**
 * Why the data only may be there. `untraced` has lineage for the table alone, `unexplained` an edge without
 * an expression, and `unparsed` SQL that may pick rows by it. `origin` may not be where the rule's data comes from,
 * `unread` has names that say nothing, and `rejoined` joins totals back to people. `missing-sql` has column lineage
 * alone, which shows no filter, and `grouped` has groups that may be one person each. `free-text` is a note
 * beside a special category.
 */
export interface Uncertainty {
  kind:
    | 'untraced'
    | 'unexplained'
    | 'unparsed'
    | 'origin'
    | 'unread'
    | 'rejoined'
    | 'missing-sql'
    | 'grouped'
    | 'free-text';
  at: Asset;
}

/** One arrival of some data in one place. */
export interface Step {
  at: Vertex;
  manner: Manner;
  form: FlowForm;
  /** Where it was aggregated by keys that may single a person out. Null in any other form. */
  unclearlyGroupedIn: Asset | null;
  holding: Holding;
  previous: Step | null;
  /** What it came by. Null for lineage between whole tables. */
  edge: Edge | null;
  /** The first on its way, if there is one. */
  uncertainty: Uncertainty | null;
}

/** The step as one who excuses aggregates must see it: totals of groups that may be one person are only in doubt. */
export function doubtingGroups(step: Step): Step {
  const { unclearlyGroupedIn: at, uncertainty } = step;
  return at ? { ...step, form: 'plain', uncertainty: uncertainty ?? { kind: 'grouped', at } } : step;
}

/** The steps that lead to one, from the start to itself. */
export function chainOf(step: Step): Step[] {
  const chain: Step[] = [];
  for (let at: Step | null = step; at; at = at.previous) chain.push(at);
  return chain.reverse();
}

export function startOf(step: Step): Step {
  return chainOf(step)[0] ?? step;
}
