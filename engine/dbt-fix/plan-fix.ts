import { isPresent } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { asWritten } from '@/engine/catalog/dbt/as-written';
import type { Catalog } from '@/engine/catalog/types';
import { titleOfReview } from '@/engine/change/answer';
import { compareTypes } from '@/engine/change/compare-types';
import type { ChangeReview } from '@/engine/change/review';
import { Draft } from './draft';
import { doubtAbout } from './edit-passer';
import { editSeed } from './edit-seed';
import { editSubject } from './edit-subject';
import { followDrop, followWidening, shieldReaders } from './follow-change';
import { followSites } from './follow-sites';
import { ModelEditor, type ParseSql } from './model-editor';
import { outsidersOf } from './outsiders';
import type { FixPlan } from './plan';
import { Project, type ProjectFiles } from './project';
import { keepsItsTable, recipeOf } from './recipe';
import { type Subject, subjectOf } from './subject';
import { stateSeedType } from './yaml/seed-type';

export interface FixInput {
  catalog: Catalog;
  review: ChangeReview;
  project: ProjectFiles;
  /** One that was read from the project's own artifacts, where `catalog` was not. */
  projectCatalog?: Catalog;
  parse: ParseSql;
}

const THE_CHANGE = 'The change itself.';

/** The edits that make a change and fix what it breaks. Whether coverage allows them is for the caller to ask. */
export async function planFix(input: FixInput): Promise<FixPlan> {
  const { catalog, review, project: files, parse, projectCatalog = catalog } = input;
  const project = new Project(files, catalog, asWritten(projectCatalog));
  const subject = subjectOf(review, catalog, project);
  const { node, column, change } = subject;
  const [editor, draft] = [new ModelEditor(project, parse), new Draft(project, column.name)];
  const typeChange =
    change.kind === 'retype'
      ? compareTypes(column, { nativeType: change.to, type: 'unknown' }, project.dialect.grammar)
      : null;

  if (node.resource_type === 'seed') changeSeed(project, draft, subject);
  else if (node.resource_type !== 'source') await changeModel(editor, draft, subject);
  draft.examined.add(node);
  for (const twin of project.twinsOf(node)) draft.reshape({ node: twin, column: column.name, change });

  if (change.kind === 'drop') await followDrop(editor, draft, subject);
  else if (typeChange?.verdict === 'widens' || typeChange?.verdict === 'same')
    followWidening(catalog, project, draft, subject);
  else await shieldReaders(editor, draft, subject);

  followSites(project, draft, typeChange);

  const kept = [...draft.reshaped].filter(keepsItsTable).map(({ name }) => name);
  const notes = [
    node.resource_type === 'source'
      ? `${node.name} is a source, so the change itself is made in the warehouse. The fix must go live with it.`
      : null,
    typeChange?.verdict === 'narrows'
      ? `A cast restores the type and not the values: ${typeChange.harm}.`
      : null,
    typeChange?.verdict === 'changes-family'
      ? 'The cast back fails on any value that the old type cannot hold.'
      : null,
    kept.length > 0 ? `dbt keeps the columns of ${listOf(kept)} until a full refresh or a migration.` : null,
  ];
  return {
    title: titleOfReview(review),
    edits: draft.edits,
    leftovers: [...draft.leftovers, ...outsidersOf(review, catalog, project, draft)],
    notes: notes.filter(isPresent),
    recipe:
      node.resource_type === 'source' || draft.edited.has(node) ? recipeOf(project, draft, subject) : null,
  };
}

async function changeModel(editor: ModelEditor, draft: Draft, subject: Subject): Promise<void> {
  const { node, column, change, before } = subject;
  const model = await editor.open(node, new Map([[node.id, before]]));
  const attempt = 'reason' in model ? model : await editSubject(editor, model, subject);
  if ('reason' in attempt) return draft.leave(node, attempt);
  draft.writeNode(node, attempt.text, THE_CHANGE);
  const doubt =
    'node' in model && change.kind !== 'retype' && doubtAbout(model, column.name, { skipsConfig: true });
  if (doubt) draft.leave(node, { ...doubt, kind: 'unconfirmed' });
}

function changeSeed(project: Project, draft: Draft, { node, column, change }: Subject): void {
  const csv = node.package_name === project.name ? project.files.get(node.path) : undefined;
  const text = csv === undefined ? null : editSeed(csv, column.name, change);
  if (text === null) {
    draft.leave(node, {
      kind: 'stale',
      reason: `The project has no file for it with ${column.name} in its header.`,
    });
    return;
  }
  draft.writeNode(node, text, THE_CHANGE);
  const types =
    change.kind === 'retype' && stateSeedType(draft.files, { node, column: column.name, type: change.to });
  if (types) draft.write(types.path, types.text, THE_CHANGE);
}
