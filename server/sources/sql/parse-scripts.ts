import { groupBy } from '@/engine/base/collections';
import { formatNumber } from '@/engine/base/prose';
import type { ParsedScript } from '@/engine/catalog/sql-lineage';
import type { Script } from '@/engine/catalog/sql-scripts';
import { type Statement, type Syntax, syntaxOf } from '@/engine/sql/syntax';
import { joinParts, packJson, splitParts, unpackJson } from '@/engine/sql/trace/codec';
import type { Progress } from '@/server/sources/source';
import { parseInThreads, type ThreadOptions } from './parse-in-thread';
import { type CacheEntries, cacheKeyOf } from './sql-cache';

export interface ParseOptions extends ThreadOptions {
  onProgress?(progress: Progress): void;
}

/** What is known of a tree without loading it. */
type Outline = { tableNames: readonly string[] } | { error: string };

/**
 * Gives each script its syntax and the slot for its trace, and parses only the texts that the cache lacks.
 * `onParsed` is given those while their trees are at hand. None is kept, since they are ten times the size of their text.
 */
export async function parseScripts(
  scripts: readonly Script[],
  cache: CacheEntries,
  onParsed: (script: ParsedScript) => void,
  { onProgress, ...options }: ParseOptions,
): Promise<ParsedScript[]> {
  const keyed = scripts.map((script) => ({ script, key: cacheKeyOf(script.dialect.grammar, script.text) }));
  const unknown = keyed.filter(({ script, key }) => !script.obstacle && !cache.get(key));
  const missing = [...groupBy(unknown, ({ key }) => key)].map(([key, holders]) => ({
    key,
    scripts: holders.map(({ script }) => script) as [Script, ...Script[]],
  }));
  // A time-out says as much about the machine as about the SQL, so a failure is not remembered.
  const failures = new Map<string, string>();
  let done = 0;

  await parseInThreads(
    missing.map(({ key, scripts }) => ({
      request: { text: scripts[0].text, grammar: scripts[0].dialect.grammar },
      onOutcome(outcome) {
        if ('failure' in outcome) failures.set(key, outcome.failure);
        else {
          const syntax = syntaxOf(JSON.parse(outcome.json));
          const outline: Outline = 'error' in syntax ? syntax : { tableNames: syntax.tableNames };
          cache.set(key, joinParts([packJson(outline), Buffer.from(outcome.json)]));
          for (const script of scripts) onParsed(withSyntax(script, key, syntax, cache));
        }
        onProgress?.({
          label: `Parsing SQL (${formatNumber(++done)} of ${formatNumber(missing.length)})`,
          fraction: done / missing.length,
        });
      },
    })),
    options,
  );

  return keyed.map(({ script, key }) => {
    if (script.obstacle) return { ...script, parsed: { error: script.obstacle } };
    const stored = cache.get(key);
    return withSyntax(script, key, stored ? readSyntax(stored) : { error: failures.get(key) ?? '' }, cache);
  });
}

function readSyntax(stored: Uint8Array): Syntax {
  const [head, tree] = splitParts(stored);
  const outline = unpackJson<Outline>(head);
  if ('error' in outline) return outline;
  return { ...outline, statements: () => unpackJson<{ statements: Statement[] }>(tree).statements };
}

function withSyntax(script: Script, treeKey: string, syntax: Syntax, cache: CacheEntries): ParsedScript {
  if ('error' in syntax)
    return { ...script, parsed: { error: `Its SQL does not parse: ${syntax.error.replace(/\.$/, '')}.` } };
  // One text may mean other tables for each of its holders, and they would otherwise take turns in one slot.
  const key = (): string =>
    cacheKeyOf(treeKey, JSON.stringify([script.holder, script.platform, script.addedColumns]));
  return {
    ...script,
    parsed: syntax,
    slot: { get: () => cache.get(key()), set: (trace) => cache.set(key(), trace) },
  };
}
