import { ColumnLookup } from '@/engine/catalog/column-lookup';
import { assetOf, isColumn } from '@/engine/catalog/place';
import { startAt } from '@/engine/change/impact/hit';
import { listedHitsAlong, listedHitsOn } from '@/engine/change/impact/listed-hits';
import { listedSqlOf } from '@/engine/change/impact/listed-sql';
import type { PassThrough } from './edit-passer';
import type { Obstacle } from './plan';
import type { Project, ProjectNode } from './project';

/** The model's own columns that follow by themselves, or the harm that no edit of its SQL would fix. */
export type Listing = PassThrough | Obstacle;

export function hasLists(project: Project, node: ProjectNode): boolean {
  const model = project.writtenTableOf(node);
  return model !== undefined && listedSqlOf(project.written, model) !== null;
}

/** Null unless the model takes the columns, as far as it takes them at all, from lists that its Jinja makes. */
export function listingIn(
  project: Project,
  node: ProjectNode,
  changed: readonly (readonly [table: ProjectNode, column: string])[],
): Listing | null {
  const [catalog, model] = [project.written, project.writtenTableOf(node)];
  if (!model || !hasLists(project, node)) return null;
  const columns = changed.flatMap(
    ([table, name]) => new ColumnLookup(project.writtenTableOf(table)?.columns ?? []).find(name) ?? [],
  );
  const along = columns.flatMap((column) =>
    catalog
      .edgesOutOf(column)
      .filter(({ to }) => assetOf(to) === model)
      .map((edge) => listedHitsAlong(catalog, startAt(column), edge)),
  );
  const whole = columns.flatMap((column) => listedHitsOn(catalog, startAt(column), model, 'dropped'));
  if (along.length + whole.length === 0 || along.includes(null)) return null;

  const hits = [...along.flatMap((each) => each ?? []), ...whole];
  const harm = hits.find(({ effect }) => effect !== null);
  if (harm) return { kind: 'jinja', reason: harm.reason };
  return { text: null, lost: hits.flatMap(({ at }) => (isColumn(at) ? at.name : [])) };
}
