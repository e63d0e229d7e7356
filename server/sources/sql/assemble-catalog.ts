import { setImmediate } from 'node:timers/promises';
import { once } from '@/engine/base/collections';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { type BuildOptions, buildCatalog, readStated } from '@/engine/catalog/build-catalog';
import { findScripts } from '@/engine/catalog/sql-scripts';
import { createTracerAhead } from '@/engine/catalog/trace-ahead';
import type { Catalog } from '@/engine/catalog/types';
import type { Progress } from '@/server/sources/source';
import { parseScripts } from './parse-scripts';
import { ParserPool } from './parser-pool';
import { SqlCache } from './sql-cache';

export interface AssembleOptions extends BuildOptions {
  /** The data folder, which holds the cache. */
  home: string;
  /** That folder's cache and a parser, for a caller that has used them before. */
  cache?: SqlCache;
  parser?: ParserPool;
  onProgress?(progress: Progress): void;
}

/** Builds the Catalog, with the lineage of its SQL. */
export function assembleCatalog(store: AspectStore, options: AssembleOptions): Promise<Catalog> {
  const { home, cache = new SqlCache(home), parser = new ParserPool(), onProgress } = options;
  return cache.use(async (entries) => {
    const stated = once(() => readStated(store, options));
    const tracer = once(() => createTracerAhead(stated()));
    const parsing = parseScripts(findScripts(store), {
      ...{ cache: entries, parser, onProgress },
      onParsed: (script) => tracer()(script),
    }).finally(() => parser.release());
    // This thread would otherwise idle until the parser's first answer.
    const [scripts] = await Promise.all([parsing, setImmediate().then(stated)]);
    return buildCatalog(store, scripts, options, stated());
  });
}
