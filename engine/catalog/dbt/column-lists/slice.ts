import { append, memoize, unique } from '@/engine/base/collections';
import type { Template } from '@/engine/catalog/dbt/jinja/template';
import { walk } from '@/engine/catalog/graph/walk';

export interface MacroCode {
  code: string;
}

/** A project's macros. */
export interface Macros {
  /** Each macro of that name, and those that `adapter.dispatch` may choose for it. */
  named(name: string): readonly MacroCode[];
  /** With none, a macro that is called cannot be read. */
  isEmpty: boolean;
}

/** All the code that decides what one part of a template writes. */
export interface Slice {
  /** The part's own tags, and those that set the variables in them. */
  tags: string[];
  /** The SQL between its own tags. */
  texts: string[];
  /** The macros that those tags call, and then those that the macros call in turn. */
  called: MacroCode[];
  macros: MacroCode[];
}

export const STRING = /'(?:[^'\\]|\\[\s\S])*'|"(?:[^"\\]|\\[\s\S])*"/g;
const ASSIGNS =
  /^\{%[-+]?\s*(?:set\s+([\w\s,.]+?)\s*(?:[=|]|[-+]?%\})|for\s+([\w\s,]+?)\s+in\b|macro\s+(\w+))/;
const MUTATES = /(\w+)(?:\[[^\]]*\]|\.\w+)*\.(?:append|extend|update|insert|add|remove|pop)\s*\(/g;

/** Returns a function that gives the slice of some tags of the template, with the text that they enclose. */
export function createSlicer(
  code: string,
  template: Template,
  macros: Macros,
): (tags: readonly string[], texts?: string[]) => Slice {
  const definitions = definitionsIn(template.code.map((span) => code.slice(...span)));
  const macrosIn = (text: string): MacroCode[] => callsIn(text).flatMap((name) => macros.named(name));
  const calledBy = memoize((macro: MacroCode) => macrosIn(macro.code));
  return (own, texts = []) => {
    const tags = [
      ...walk(own, (tag) => variablesIn(tag).flatMap((name) => definitions.get(name) ?? [])).keys(),
    ];
    const called = unique(tags.flatMap(macrosIn));
    return { tags, texts, called, macros: [...walk(called, calledBy).keys()] };
  };
}

/** The tags that give each variable its value, with the loops and conditions around them. */
function definitionsIn(tags: readonly string[]): Map<string, string[]> {
  const definitions = new Map<string, string[]>();
  const open: string[][] = [];
  for (const tag of tags) {
    const keyword = /^\{%[-+]?\s*(\w+)/.exec(tag)?.[1];
    if (keyword === 'if' || keyword === 'for') open.push([tag]);
    else if (keyword === 'elif') open.at(-1)?.push(tag);
    else if (keyword === 'endif' || keyword === 'endfor') open.pop();
    const assigned = (ASSIGNS.exec(tag)?.slice(1).find(Boolean) ?? '')
      .split(',')
      .flatMap((name) => /\w+/.exec(name) ?? []);
    const mutated = [...tag.matchAll(MUTATES)].map(([, name = '']) => name);
    // What `{% call statement() %}` fetched is read back by its name.
    const fetched = keyword === 'call' ? ['load_result'] : [];
    for (const name of [...assigned, ...mutated, ...fetched])
      for (const cause of [tag, ...open.flat()]) append(definitions, name, cause);
  }
  return definitions;
}

function variablesIn(tag: string): string[] {
  return tag.replace(STRING, ' ').match(/(?<![\w.])[a-z_]\w*/gi) ?? [];
}

/** A dispatched macro is named in a string. */
function callsIn(code: string): string[] {
  const calls = code.replace(/\{#[\s\S]*?#\}/g, '').match(/\{[{%][\s\S]*?[%}]\}/g) ?? [];
  return unique(
    calls.flatMap((tag) => tag.match(/\w+(?=\s*\()|(?<=\bdispatch\s*\(\s*(?:\w+\s*=\s*)?['"])\w+/g) ?? []),
  );
}
