import { isCollection, isMap, isPair, isScalar, isSeq, type YAMLMap, type YAMLSeq } from 'yaml';
import { isRecord } from '@/engine/base/collections';
import { insertion, lineStartAt, type Splice } from '@/engine/sql/splice';
import { childOf, spanOf, spell } from '../yaml/nodes';

export type Addition = { [key: string]: Value };
type Value = string | Addition | string[] | Addition[];

/**
 * Adds keys to a map and items to its lists, after what is there and in its style. Null where an alias, an anchor or
 * a merge is in the way, since the edit would then reach something else, or hide what they bring.
 */
export function addTo(text: string, map: YAMLMap, addition: Addition): Splice[] | null {
  if (map.anchor) return null;
  const entries = Object.entries(addition);
  const fresh = entries.filter(([key]) => !map.has(key));
  if (fresh.length > 0 && map.has('<<')) return null;
  const edits = entries
    .filter(([key]) => map.has(key))
    .map(([key, value]) => addBelow(text, map, key, value));
  if (fresh.length > 0) edits.push([append(text, map, Object.fromEntries(fresh))]);
  return edits.every((edit) => edit !== null) ? edits.flat() : null;
}

function addBelow(text: string, map: YAMLMap, key: string, value: Value): Splice[] | null {
  const child = childOf(map, key);
  if (isMap(child)) return isRecord(value) ? addTo(text, child, value) : null;
  if (isSeq(child)) return Array.isArray(value) && !child.anchor ? [append(text, child, value)] : null;
  if (!isScalar(child) || child.anchor) return null;
  const [start, end] = spanOf(child);
  // dbt takes one tag without a list.
  if (child.value !== null)
    return Array.isArray(value) && typeof child.value === 'string'
      ? [{ span: [start, end], text: inFlow([child.value, ...(value as string[])]) }]
      : null;
  if (start < end || map.flow) return [{ span: [start, end], text: inFlow(value) }];
  const keyEnd = spanOf(map.items.find((pair) => pair.value === child)?.key)[1];
  return [linesAfter(text, keyEnd, indentOf(text, map) + 2, inBlock(value))];
}

function append(text: string, collection: YAMLMap | YAMLSeq, value: Value): Splice {
  if (!collection.flow)
    return linesAfter(text, endOf(text, collection), indentOf(text, collection), inBlock(value));
  const last = collection.items.at(-1);
  if (last === undefined) return { span: spanOf(collection), text: inFlow(value) };
  return insertion(endOf(text, last), `, ${inFlow(value).slice(1, -1).trim()}`);
}

/** Where its last value ends. A block's own range runs on over the comments that head what follows. */
function endOf(text: string, node: unknown): number {
  if (isPair(node)) return Math.max(endOf(text, node.key), endOf(text, node.value));
  if (isCollection(node) && !node.flow) return endOf(text, node.items.at(-1));
  const [start, end] = spanOf(node);
  return start === end ? 0 : start + text.slice(start, end).trimEnd().length;
}

function indentOf(text: string, collection: YAMLMap | YAMLSeq): number {
  const [start] = spanOf(isMap(collection) ? collection.items[0]?.key : collection);
  return text.slice(lineStartAt(text, start), start).replace('\ufeff', '').length;
}

function linesAfter(text: string, at: number, indent: number, lines: string[]): Splice {
  const lineEnd = at + text.slice(at).search(/\r?\n|$/);
  const lead = `${text.includes('\r\n') ? '\r\n' : '\n'}${' '.repeat(indent)}`;
  return insertion(lineEnd, lines.map((line) => lead + line).join(''));
}

function inFlow(value: Value): string {
  if (typeof value === 'string') return spell(value, true);
  if (Array.isArray(value)) return `[${value.map(inFlow).join(', ')}]`;
  const pairs = Object.entries(value).map(([key, member]) => `${key}: ${inFlow(member)}`);
  return `{ ${pairs.join(', ')} }`;
}

export function inBlock(value: Value): string[] {
  if (typeof value === 'string') return [spell(value, false)];
  if (Array.isArray(value))
    return value.flatMap((item) => inBlock(item).map((line, at) => `${at === 0 ? '-' : ' '} ${line}`));
  return Object.entries(value).flatMap(([key, member]) => {
    if (typeof member === 'string') return `${key}: ${spell(member, false)}`;
    if (Array.isArray(member) && typeof member[0] === 'string') return `${key}: ${inFlow(member)}`;
    return [`${key}:`, ...inBlock(member).map((line) => `  ${line}`)];
  });
}
