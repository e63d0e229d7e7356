import { groupBy } from '@/engine/base/collections';
import { formatNumber } from '@/engine/base/prose';
import type { ParsedScript } from '@/engine/catalog/sql-lineage';
import type { Script } from '@/engine/catalog/sql-scripts';
import { type Statement, type Syntax, syntaxOf } from '@/engine/sql/syntax';
import { joinParts, packJson, splitParts, unpackJson } from '@/engine/sql/trace/codec';
import type { Progress } from '@/server/sources/source';
import type { ParserPool } from './parser-pool';
import type { Outcome } from './parser-thread';
import { type CacheEntries, cacheKeyOf, type SqlCache } from './sql-cache';
import type { SqlRequest } from './sql-worker';

interface ParseOptions {
  cache: CacheEntries;
  parser: ParserPool;
  /** It is given each script that had to be parsed, while its tree is at hand. */
  onParsed?(script: ParsedScript): void;
  onProgress?(progress: Progress): void;
}

/** What is known of a tree without loading it. */
type Outline = { tableNames: readonly string[] } | { error: string };

const treeKeyOf = ({ grammar, text }: SqlRequest): string => cacheKeyOf(grammar, text);
const requestOf = ({ text, dialect }: Script): SqlRequest => ({ text, grammar: dialect.grammar });

/** Sets the parser to work on those of the texts that the cache lacks, before their scripts are known. */
export function beginParsing(requests: readonly SqlRequest[], cache: SqlCache, parser: ParserPool): void {
  const byKey = new Map(requests.map((request) => [treeKeyOf(request), request]));
  for (const key of cache.lacking([...byKey.keys()])) parser.begin(key, byKey.get(key) as SqlRequest);
}

/**
 * Gives each script its syntax and the slot for its trace, and parses only the texts that the cache lacks.
 * No tree is kept in memory, since it is many times the size of its text.
 */
export async function parseScripts(
  scripts: readonly Script[],
  { cache, parser, onParsed, onProgress }: ParseOptions,
): Promise<ParsedScript[]> {
  const keyed = scripts.map((script) => ({ script, key: treeKeyOf(requestOf(script)) }));
  const missing = groupBy(
    keyed.filter(({ script, key }) => !script.obstacle && !cache.get(key)),
    ({ key }) => key,
  );
  // A time-out says as much about the machine as about the SQL, so a failure is not remembered.
  const failures = new Map<string, string>();
  let done = 0;

  const take = (key: string, outcome: Outcome): void => {
    if ('failure' in outcome) failures.set(key, outcome.failure);
    else {
      const syntax = syntaxOf(JSON.parse(outcome.json));
      const outline: Outline = 'error' in syntax ? syntax : { tableNames: syntax.tableNames };
      cache.set(key, joinParts([packJson(outline), Buffer.from(outcome.json)]));
      for (const { script } of missing.get(key) ?? []) onParsed?.(withSyntax(script, key, syntax, cache));
    }
    onProgress?.({
      label: `Parsing SQL (${formatNumber(++done)} of ${formatNumber(missing.size)})`,
      fraction: done / missing.size,
    });
  };
  await Promise.all(
    Array.from(
      missing,
      ([key, [first]]) =>
        first && parser.parse(key, requestOf(first.script)).then((outcome) => take(key, outcome)),
    ),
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
