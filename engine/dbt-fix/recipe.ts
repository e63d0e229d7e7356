import { isEphemeral } from '@/engine/catalog/dbt/node-graph';
import { parseType } from '@/engine/change/sql-type';
import type { Draft } from './draft';
import type { BuildRecipe } from './plan';
import { type Project, type ProjectNode, sourceNameOf } from './project';
import { Speller } from './sql/spelling';
import type { Subject } from './subject';
import { callPattern } from './yaml/entries';

export function recipeOf(project: Project, draft: Draft, subject: Subject): BuildRecipe {
  const { node, column, change } = subject;
  const speller = new Speller(project.dialect);
  const item = speller.item(speller.spellChange(column.name, change));
  return {
    selectors: project.twinsOf(node).map(selectorOf),
    exclusions: isMocked(project, node) ? [`${selectorOf(node)}+1,test_type:unit`] : [],
    mustRun: [...draft.edited].filter(isRun).map(({ id }) => id),
    needsFullRefresh: [...draft.reshaped].some(keepsItsTable),
    standIn: isSource(node)
      ? { source: sourceNameOf(node), table: node.name, column: column.name, item }
      : null,
    probe: probeOf(subject, speller),
  };
}

export function keepsItsTable({ resource_type: type, config }: ProjectNode): boolean {
  return type === 'seed' || type === 'snapshot' || config?.materialized === 'incremental';
}

const isSource = ({ resource_type: type }: ProjectNode): boolean => type === 'source';

const isRun = (node: ProjectNode): boolean =>
  !/^(analysis|operation)$/.test(node.resource_type) && !isEphemeral(node);

/** A unit test takes the columns of its fixture from the real source, which has not changed yet. */
function isMocked({ files }: Project, node: ProjectNode): boolean {
  const mocks = (text: string): boolean => /^unit_tests:/m.test(text) && callPattern(node).test(text);
  return isSource(node) && [...files.values()].some(mocks);
}

function selectorOf(node: ProjectNode): string {
  return isSource(node) ? `source:${node.package_name}.${sourceNameOf(node)}.${node.name}` : node.name;
}

/** It returns no row. An optimiser can count values without computing them, and cannot count distinct ones so. */
function probeOf({ node, column, change }: Subject, speller: Speller): string | null {
  if (change.kind !== 'retype') return null;
  const names = (isSource(node) ? [sourceNameOf(node), node.name] : [node.name]).map((name) =>
    JSON.stringify(name),
  );
  const family = parseType(change.to, speller.dialect.grammar)?.family;
  const isComparable = family !== undefined && !/^(json|array|struct|map)$/.test(family);
  const values = `count(${isComparable ? 'distinct ' : ''}${speller.storedName(column.name)})`;
  return `select ${values} as n from {{ ${isSource(node) ? 'source' : 'ref'}(${names}) }} having ${values} > count(*)\n`;
}
