import { groupBy, uniqueBy } from '@/engine/base/collections';
import { capitalize } from '@/engine/base/prose';
import type { Site, SiteKind } from '@/engine/catalog/dbt/site';
import { templateOf } from '@/engine/catalog/dbt/sites/words';
import { spanInYaml } from '@/engine/catalog/dbt/yaml-line';
import type { TypeChange } from '@/engine/change/compare-types';
import type { ColumnEvent } from '@/engine/change/sites/site-event';
import { harmsOf, type SiteHarm } from '@/engine/change/sites/site-harms';
import type { Span } from '@/engine/sql/syntax';
import type { Draft, Reshaping } from './draft';
import { editSetting } from './edit-config';
import { locateSite, yamlPlaceOf } from './locate-site';
import type { Obstacle } from './plan';
import type { Project, ProjectNode } from './project';
import { type Renaming, renameReads } from './sql/rename-reads';
import { Speller } from './sql/spelling';
import { callPattern } from './yaml/entries';

/** No edit fixes these. */
const BEYOND_EDITS: Partial<Record<SiteKind, Obstacle['kind']>> = {
  'schema-change-fails': 'migration',
  'schema-change-ignored': 'migration',
  'kept-table': 'migration',
  'promised-model': 'outside',
  'public-model': 'outside',
};

/**
 * Goes through everything in the project, besides the queries of its models, that reads a column which the plan
 * changes. Each has been edited already, is edited here, or is left for a person with its file and line.
 */
export function followSites(project: Project, draft: Draft, typeChange: TypeChange | null): void {
  // A seed and a source may be one table.
  const byColumn = groupBy(
    draft.reshapings,
    ({ node, column }) => `${project.writtenTableOf(node)?.id} ${column}`,
  );
  for (const reshapings of byColumn.values()) {
    const [first] = reshapings;
    const table = first && project.writtenTableOf(first.node);
    if (!first || !table) continue;
    const harms = eventsOf(first, typeChange).flatMap((event) =>
      harmsOf(project.written, table, event).filter(({ site }) => concerns(event, site)),
    );
    // The hooks under one key are edited together, and a relationships test is two sites.
    for (const harm of uniqueBy(
      harms,
      ({ site, name }) => `${site.node} ${site.title} ${site.kind} ${name}`,
    )) {
      const follower = new SiteFollower(project, draft, reshapings, harm);
      if (!follower.fix()) follower.leave();
    }
  }
}

function eventsOf({ column: name, change }: Reshaping, typeChange: TypeChange | null): ColumnEvent[] {
  if (change.kind === 'drop') return [{ kind: 'lost', name, how: 'is gone' }];
  if (change.kind === 'rename')
    return [
      { kind: 'lost', name, how: 'has another name' },
      { kind: 'gained', name: change.to, isRename: true },
    ];
  const isSafe = typeChange?.verdict === 'widens' || typeChange?.verdict === 'same';
  return [
    {
      kind: 'retyped',
      name,
      type: change.to,
      effect: isSafe ? null : 'unconfirmed',
      how: 'Its type changes.',
    },
  ];
}

/** A new name can only make another ambiguous, and the build runs the tests on a new type. */
function concerns({ kind }: ColumnEvent, site: Site): boolean {
  const isTest = site.kind === 'test' || site.kind === 'unit-test';
  return kind === 'gained' ? site.kind === 'hook' || site.kind === 'test' : kind === 'lost' || !isTest;
}

class SiteFollower {
  private readonly site: Site;
  private readonly reshaping: Reshaping;
  /** The node that the site is, or is a part of. A semantic model or a unit test has none. */
  private readonly holder: ProjectNode | undefined;
  private readonly isOwn: boolean;

  constructor(
    private readonly project: Project,
    private readonly draft: Draft,
    private readonly reshapings: readonly Reshaping[],
    private readonly harm: SiteHarm,
  ) {
    this.site = harm.site;
    this.holder = project.byId.get(harm.site.node);
    const own = reshapings.find(({ node }) => node === this.holder);
    this.isOwn = own !== undefined;
    this.reshaping = own ?? (reshapings[0] as Reshaping);
  }

  /** Returns whether nothing is left to do, or that has been said already. */
  fix(): boolean {
    const { site, holder, draft, harm } = this;
    if (BEYOND_EDITS[site.kind] || this.isKeyOfSnapshot) return false;
    // These read the column through a semantic model, which is a site itself.
    if (site.kind === 'metric' || site.kind === 'saved-query')
      return harm.effect !== 'unconfirmed' || this.reshaping.change.kind === 'retype';
    if (site.yamlPath) return harm.name === this.reshaping.column && this.isSeenInYaml();
    const isLeft = holder !== undefined && draft.isLeft(holder);
    const isJudged = isLeft || (holder !== undefined && draft.edited.has(holder));
    switch (site.kind) {
      case 'hook':
      case 'setting':
        return this.rename((text, renaming) =>
          editSetting(text, site.id.slice(site.node.length).trim().split(' ')[0] ?? '', renaming),
        );
      case 'incremental-branch':
        return this.isOwn
          ? this.rename(renameReads) || this.wasCompiled
          : isJudged || this.rename(renameReads);
      case 'test':
      case 'analysis':
        return holder?.compiled_code ? isJudged : this.rename(renameReads);
      case 'jinja-query':
        return isLeft;
      case 'jinja':
        return isLeft || (isJudged && !this.queriesTable);
      default:
        return false;
    }
  }

  leave(): void {
    const { site, harm, reshaping } = this;
    const unedited = reshaping.change.kind === 'drop' ? 'in-use' : site.yamlPath ? 'yaml' : 'jinja';
    const known = this.isKeyOfSnapshot ? 'migration' : (BEYOND_EDITS[site.kind] ?? unedited);
    const kind = harm.effect === 'unconfirmed' ? 'unconfirmed' : known;
    const { path, line } = locateSite(this.project.files, site, harm.name);
    const node = this.holder && this.holder.resource_type !== 'operation' ? this.holder : reshaping.node;
    this.draft.leave(node, { kind, reason: harm.reason, line }, path);
  }

  /** A snapshot is never built anew, so its table would lack the new name. */
  private get isKeyOfSnapshot(): boolean {
    return this.site.kind === 'setting' && this.holder?.resource_type === 'snapshot';
  }

  /** Its Jinja is given the table, as for `run_query()`, where no edit of its SQL reaches. */
  private get queriesTable(): boolean {
    const code = this.holder?.raw_code ?? '';
    const tags = templateOf(code).code.map((span) => code.slice(...span));
    return tags
      .filter((tag) => !/^\{\{[-+]?\s*(config\s*\(|(ref|source)\s*\([^()]*\)\s*[-+]?\}\})/.test(tag))
      .some((tag) => this.reshapings.some(({ node }) => callPattern(node).test(tag)));
  }

  /** Then the edit of the model was proven with the branch in it. */
  private get wasCompiled(): boolean {
    const { holder, site, draft } = this;
    return holder !== undefined && draft.edited.has(holder) && site.queries?.[0] === holder.compiled_code;
  }

  private isSeenInYaml(): boolean {
    const { path, keys } = yamlPlaceOf(this.project.files, this.site);
    return this.reshapings.some(({ yaml }) => {
      const result = yaml.get(path);
      const [start, end] = spanInYaml(result?.before ?? '', keys);
      const isWithin = (span: Span): boolean => span[0] <= end && start < span[1];
      return result?.seen.some(isWithin) && !result.unclear.some(isWithin);
    });
  }

  private rename(edit: (text: string, renaming: Renaming) => string | null): boolean {
    const { project, draft, site, holder, reshapings, isOwn } = this;
    const { column, change } = this.reshaping;
    const text = holder?.package_name === project.name ? draft.files.get(site.file) : undefined;
    if (change.kind !== 'rename' || text === undefined || this.harm.name !== column) return false;
    // One file may hold several snapshots, each with a `this` of its own.
    if (project.nodes.some((node) => node !== holder && node.path === site.file)) return false;
    const isTable = (code: string): boolean =>
      code === 'this' ? isOwn : reshapings.some(({ node }) => callPattern(node).test(code));
    const edited = edit(text, { column, to: change.to, speller: new Speller(project.dialect), isTable });
    if (edited === null || edited === text) return false;
    draft.write(site.file, edited, `${capitalize(site.title)} follows the column.`);
    if (holder && !isOwn) draft.edited.add(holder);
    return true;
  }
}
