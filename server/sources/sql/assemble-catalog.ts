import { once } from '@/engine/base/collections';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { type BuildOptions, buildCatalog, readStated } from '@/engine/catalog/build-catalog';
import { findScripts } from '@/engine/catalog/sql-scripts';
import { createTracerAhead } from '@/engine/catalog/trace-ahead';
import type { Catalog } from '@/engine/catalog/types';
import { type ParseOptions, parseScripts } from './parse-scripts';
import { SqlCache } from './sql-cache';

export interface AssembleOptions extends BuildOptions, ParseOptions {
  /** The data folder, which holds the cache. */
  home: string;
  /** That folder's cache, for a thread that keeps it from one scan to the next. */
  cache?: SqlCache;
}

/** Builds the Catalog, with the lineage of its SQL. */
export function assembleCatalog(store: AspectStore, options: AssembleOptions): Promise<Catalog> {
  const { home, cache = new SqlCache(home) } = options;
  return cache.use(async (entries) => {
    // Put off, so that the parser is at work by then.
    const stated = once(() => readStated(store));
    const tracer = once(() => createTracerAhead(stated()));
    const scripts = await parseScripts(findScripts(store), entries, (script) => tracer()(script), options);
    return buildCatalog(store, scripts, options, stated());
  });
}
