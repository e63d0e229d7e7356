import type { Document } from 'yaml';
import { compareText, groupBy, memoize, unique, uniqueBy } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import { reduceFieldPath } from '@/engine/catalog/column-lookup';
import type { Catalog } from '@/engine/catalog/types';
import { isSameName } from '@/engine/sql/splice';
import type { Change, FactOf } from '@/engine/writeback/change';
import type { FileEdit, Leftover, Obstacle } from '../plan';
import { Project, type ProjectFiles, type ProjectNode } from '../project';
import { entriesOf } from '../yaml/entries';
import { parseProperties } from '../yaml/nodes';
import { statedTags, type Tagging, type TagPlace, tagColumns, unquoted } from './tag-columns';

export interface LabelPlan {
  edits: FileEdit[];
  /** What the edits add, by the id of its node. */
  tagged: { id: string; column: string; tags: string[] }[];
  leftovers: Leftover[];
  /** How many labelled columns lie in tables that the project does not have. */
  elsewhere: number;
}

export interface LabelOrder {
  catalog: Catalog;
  project: ProjectFiles;
  /** Oldest first. A later change to a label overrules an earlier one. */
  changes: readonly Change<FactOf<'label'>>[];
  place: TagPlace;
}

const JINJA = /\{[{%#]/;
const NOT_PROPERTIES = /^(dbt_project|packages|dependencies|selectors|package-lock)\.yml$/;

/** The edits after which a dbt project states the labels that were approved for its columns, as tags. */
export function planLabels({ catalog, project: files, changes, place }: LabelOrder): LabelPlan {
  const project = new Project(files, catalog);
  const located = changes.flatMap(({ fact: { entity, path, name }, want }) => {
    const asset = catalog.byUrn.get(entity);
    if (!asset || path === null) return [];
    const [column, tag] = [reduceFieldPath(path), name.replace(/^dbt:/, '')];
    return { node: project.nodeOf(asset), key: `${asset.id} ${column.toLowerCase()}`, column, tag, want };
  });
  const standing = uniqueBy(located.toReversed(), ({ key, tag }) => `${key} ${tag}`).reverse();

  const leftovers: Leftover[] = [];
  const leave = (
    { node, column, tags }: Tagging,
    kind: Obstacle['kind'],
    why: string,
    path = node.path,
  ): void => {
    leftovers.push(
      project.leftover(node, { kind, reason: `Tag ${column} as ${listOf(tags)}. ${why}` }, path),
    );
  };
  const documentAt = memoize((path: string): Document => parseProperties(project.files.get(path) ?? ''));
  const fileOf = createFileFinder(project, documentAt);
  const taggings = [...groupBy(standing, ({ key }) => key).values()].flatMap((own) => {
    const [{ node, column } = { node: undefined, column: '' }] = own;
    if (!node) return [];
    const held = [...tagsOn(node, column), ...statedTags(documentAt(fileOf(node) ?? ''), { node, column })];
    for (const { tag } of own.filter((one) => !one.want && held.includes(one.tag)))
      leftovers.push(
        project.leftover(
          node,
          { kind: 'yaml', reason: `Remove the tag ${tag} from ${column}.` },
          fileOf(node) ?? node.path,
        ),
      );
    const tags = own.filter(({ want, tag }) => want && !held.includes(tag)).map(({ tag }) => tag);
    const tagging = { node, column, tags };
    if (tags.length === 0) return [];
    const path = node.package_name === project.name ? fileOf(node) : undefined;
    if (path === undefined) leave(tagging, 'package', `It belongs to the package ${node.package_name}.`);
    else if (path === null)
      leave(tagging, 'yaml', 'Its entry was not found in a YAML file that can be read.');
    else if (JINJA.test([column, ...tags].join()))
      leave(tagging, 'jinja', 'dbt would run the name as Jinja.');
    else return { ...tagging, path };
    return [];
  });

  const results = [...groupBy(taggings, ({ path }) => path)].map(([path, own]) => {
    const before = project.files.get(path) ?? null;
    const { text: after, stuck } = tagColumns(before, own, place);
    for (const one of stuck)
      leave(
        one,
        'yaml',
        'Its YAML is shared through an anchor, so an edit would reach more than this column.',
        path,
      );
    const done = own.filter((one) => !stuck.includes(one));
    const purpose = `Tags ${count(done.length, 'column')} of ${listOf(unique(done.map(({ node }) => node.name)))}.`;
    return { done, edit: { path, before, after, purpose } };
  });
  return {
    edits: results
      .filter(({ done }) => done.length > 0)
      .map(({ edit }) => edit)
      .sort((a, b) => compareText(a.path, b.path)),
    tagged: results.flatMap(({ done }) =>
      done.map(({ node, column, tags }) => ({ id: node.id, column, tags })),
    ),
    leftovers,
    elsewhere: unique(standing.filter(({ node, want }) => want && !node).map(({ key }) => key)).length,
  };
}

/** As the manifest has them. */
export function tagsOn({ columns }: Pick<ProjectNode, 'columns'>, column: string): string[] {
  return Object.values(columns ?? {})
    .filter(({ name }) => isSameName(unquoted(name), column))
    .flatMap(({ tags, config }) => [...(tags ?? []), ...(config?.tags ?? [])]);
}

/** The file that describes a node, or else where its entry belongs. Null if it may have one that cannot be found. */
function createFileFinder(
  { files }: Project,
  documentAt: (path: string) => Document,
): (node: ProjectNode) => string | null {
  const paths = [...files.keys()]
    .filter((path) => /\.ya?ml$/.test(path) && !NOT_PROPERTIES.test(path))
    .sort();
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

  return memoize((node: ProjectNode) => {
    const naming = paths.filter((path) => files.get(path)?.includes(node.name));
    const sound = naming.filter((path) => documentAt(path).errors.length === 0);
    const own = sound.find(
      (path) =>
        entriesOf(documentAt(path), node).length > 0 &&
        (node.resource_type !== 'source' || path === node.path),
    );
    if (own) return own;
    if (node.resource_type === 'source' || sound.length < naming.length) return null;
    const folder = folderOf(node.path);
    // A file that is named after one node is no home for another.
    const shared = paths.find(
      (path) =>
        folderOf(path) === folder &&
        /(^|[/_])(schema|properties|models|seeds|snapshots)\.ya?ml$/.test(path) &&
        documentAt(path).has(`${node.resource_type}s`) &&
        documentAt(path).errors.length === 0,
    );
    return shared ?? `${folder}schema.yml`;
  });
}
