import { type Document, isMap, visit, type YAMLMap } from 'yaml';
import { memoizeWeakly } from '@/engine/base/collections';
import { wordPattern } from '@/engine/sql/splice';
import { type ProjectNode, sourceNameOf } from '../project';
import { childOf, mapsIn, textOf } from './nodes';

/** A part of a YAML file that describes one node. */
export interface Entry {
  map: YAMLMap;
  /** It describes the node's other versions too. */
  isShared: boolean;
  /** Settings that a table takes from its source, and so may share with the source's other tables. */
  inherited: { key: string; value: unknown; isShared: boolean }[];
}

/** A part that is about something else, and names the node's columns. */
export interface Pointer {
  map: YAMLMap;
  /** Where it names them: in keys such as `field`, in a unit test's rows, in a semantic model, or anywhere. */
  keys: 'other' | 'rows' | 'semantic' | 'unknown';
}

const POINTING_KEYS: Record<string, Pointer['keys']> = {
  to: 'other',
  compare_model: 'other',
  input: 'rows',
  model: 'unknown',
  relation: 'unknown',
};

export function entriesOf(document: Document, node: ProjectNode): Entry[] {
  const called = (name: string, list: unknown): YAMLMap[] =>
    mapsIn(list).filter((map) => textOf(childOf(map, 'name')) === name);
  const section = childOf(document.contents, `${node.resource_type}s`);
  if (node.resource_type !== 'source') {
    const maps = isMap(section) ? configsOf(section, node.name) : called(node.name, section);
    return maps.map((map) => ({ map, isShared: map.has('versions'), inherited: [] }));
  }
  return called(sourceNameOf(node), section).flatMap((source) => {
    const tables = childOf(source, 'tables');
    const inherited = ['loaded_at_field', 'freshness', 'config'].map((key) => ({
      key,
      value: childOf(source, key),
      isShared: mapsIn(tables).length > 1,
    }));
    return called(node.name, tables).map((map) => ({ map, isShared: false, inherited }));
  });
}

/** dbt_project.yml nests a node's settings under its folders. */
function configsOf(folder: YAMLMap, name: string): YAMLMap[] {
  return folder.items.flatMap(({ key, value }) => {
    if (!isMap(value) || textOf(key)?.startsWith('+')) return [];
    const deeper = configsOf(value, name);
    return textOf(key) === name && deeper.length === 0 ? [value] : deeper;
  });
}

/** Each with the text that says what it points to. */
const pointersIn = memoizeWeakly((document: Document) => {
  const semantic = mapsIn(childOf(document.contents, 'semantic_models'));
  const pointers: (Pointer & { target: string })[] = [];
  visit(document, {
    Map(_, map) {
      for (const [key, keys] of Object.entries(POINTING_KEYS)) {
        const target = textOf(childOf(map, key));
        if (target) pointers.push({ map, keys: semantic.includes(map) ? 'semantic' : keys, target });
      }
    },
  });
  return pointers;
});

export function pointersTo(document: Document, node: ProjectNode): Pointer[] {
  const call = callPattern(node);
  const pointers: Pointer[] = pointersIn(document).filter(({ target }) => call.test(target));
  for (const test of mapsIn(childOf(document.contents, 'unit_tests'))) {
    const expected = childOf(test, 'expect');
    if (textOf(childOf(test, 'model')) === node.name && isMap(expected))
      pointers.push({ map: expected, keys: 'rows' });
  }
  return pointers;
}

/** Matches the `ref()` or `source()` that stands for the node. */
export function callPattern(node: ProjectNode): RegExp {
  const name = (text: string): string => `['"]${wordPattern(text).source}['"]`;
  return node.resource_type === 'source'
    ? new RegExp(String.raw`\bsource\s*\(\s*${name(sourceNameOf(node))}\s*,\s*${name(node.name)}`, 'u')
    : new RegExp(String.raw`\bref\s*\(\s*(?:['"]\w+['"]\s*,\s*)?${name(node.name)}\s*(?:\)|,\s*v)`, 'u');
}
