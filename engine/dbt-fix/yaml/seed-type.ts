import { isMap, parseDocument } from 'yaml';
import { applySplices, isSameName } from '@/engine/sql/splice';
import type { ProjectNode } from '../project';
import { entriesOf } from './entries';
import { addUnder, childOf, spell, textOf } from './nodes';

interface SeedType {
  node: ProjectNode;
  column: string;
  type: string;
}

/** A seed's types are guessed unless `column_types` states them. Returns the file that must say so, if none does. */
export function stateSeedType(
  files: ReadonlyMap<string, string>,
  { node, column, type }: SeedType,
): { path: string; text: string } | null {
  const entries = [...files]
    .filter(([path, text]) => /\.ya?ml$/.test(path) && text.includes(node.name))
    .flatMap(([path, text]) => entriesOf(parseDocument(text), node).map(({ map }) => ({ path, text, map })));
  const isStated = entries.some(({ map }) =>
    [map, childOf(map, 'config')]
      .flatMap((holder) => ['column_types', '+column_types'].map((key) => childOf(holder, key)))
      .some((types) => isMap(types) && types.items.some(({ key }) => isSameName(textOf(key) ?? '', column))),
  );
  if (isStated) return null;

  const entry = entries.find(({ path }) => path !== 'dbt_project.yml');
  const splice =
    entry && addUnder(entry.text, entry.map, ['config', 'column_types', column], spell(type, true));
  if (entry && splice) return { path: entry.path, text: applySplices(entry.text, [splice]) };
  const lines = [
    'version: 2',
    '',
    'seeds:',
    `  - name: ${spell(node.name, false)}`,
    '    config:',
    '      column_types:',
  ];
  return {
    path: node.path.replace(/\.csv$/, '_types.yml'),
    text: `${lines.join('\n')}\n        ${spell(column, false)}: ${spell(type, false)}\n`,
  };
}
