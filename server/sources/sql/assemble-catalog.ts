import { formatNumber } from '@/engine/base/prose';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { type BuildOptions, buildCatalog } from '@/engine/catalog/build-catalog';
import type { ParsedScript } from '@/engine/catalog/sql-lineage';
import { findScripts, type Script } from '@/engine/catalog/sql-scripts';
import type { Catalog } from '@/engine/catalog/types';
import type { Parsed } from '@/engine/sql/syntax';
import type { Progress } from '@/server/sources/source';
import { parseInThread } from './parse-in-thread';
import type { SqlRequest } from './sql-worker';
import { SyntaxCache } from './syntax-cache';

interface Options extends BuildOptions {
  /** The data folder, which holds the cache. */
  home: string;
  onProgress?(progress: Progress): void;
  timeoutMs?: number;
}

/** Builds the Catalog, with the lineage of its SQL. */
export async function assembleCatalog(store: AspectStore, options: Options): Promise<Catalog> {
  return buildCatalog(store, await parseScripts(findScripts(store), options), options);
}

async function parseScripts(
  scripts: Script[],
  { home, onProgress, timeoutMs }: Options,
): Promise<ParsedScript[]> {
  const cache = new SyntaxCache(home);
  const results = new Map<string, Parsed>();
  const missing = new Map<string, SqlRequest>();
  const keys = scripts.map(({ text, dialect: { grammar }, obstacle }) => {
    const key = cache.keyOf({ text, grammar });
    const cached = obstacle ? undefined : (results.get(key) ?? cache.read(key));
    if (cached) results.set(key, cached);
    else if (!obstacle) missing.set(key, { text, grammar });
    return key;
  });

  const missingKeys = [...missing.keys()];
  await parseInThread(
    [...missing.values()],
    (index, outcome) => {
      const key = missingKeys[index] ?? '';
      // A time-out says as much about the machine as about the SQL, so it is not remembered.
      if ('json' in outcome) cache.write(key, outcome.json);
      results.set(key, 'json' in outcome ? JSON.parse(outcome.json) : { error: outcome.failure });
      onProgress?.({
        label: `Parsing SQL (${formatNumber(index + 1)} of ${formatNumber(missing.size)})`,
        fraction: (index + 1) / missing.size,
      });
    },
    timeoutMs,
  );

  return scripts.map((script, at) => {
    const parsed = results.get(keys[at] ?? '') ?? { error: 'it was not read' };
    const error =
      script.obstacle ?? ('error' in parsed && `Its SQL does not parse: ${parsed.error.replace(/\.$/, '')}.`);
    return { ...script, parsed: error ? { error } : parsed };
  });
}
