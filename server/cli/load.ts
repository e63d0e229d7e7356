import { count } from '@/engine/base/prose';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { NOT_COMPILED } from '@/engine/catalog/sql-scripts';
import type { Catalog } from '@/engine/catalog/types';
import type { Policy } from '@/engine/policy/policy';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import { homeFolder } from '@/server/platform/home';
import { openSources, type SourceOptions } from '@/server/sources/open-sources';
import { type Malformed, type Reading, readSources } from '@/server/sources/read-sources';
import { type AssembleOptions, assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { beginParsing } from '@/server/sources/sql/parse-scripts';
import { ParserPool } from '@/server/sources/sql/parser-pool';
import { SqlCache } from '@/server/sources/sql/sql-cache';
import { loadPolicy } from './load-policy';
import { tuneForCatalog, tuneParser } from './quick-start';
import { warn, withProgressBar } from './terminal';

export interface LoadedCatalog {
  catalog: Catalog;
  malformed: Malformed;
  /** The policy that the catalog itself holds. */
  storedPolicy(): Policy | null;
}

interface LoadOptions extends SourceOptions {
  /** A store to lay the sources over. */
  onto?: AspectStore;
  /** Its warnings have been given already. */
  isQuiet?: boolean;
}

export async function loadStore(
  references: readonly string[],
  { onto, isQuiet, ...options }: LoadOptions = {},
): Promise<Reading> {
  const sources = await openSources(references, process.env.DATAHUB_GMS_TOKEN, options);
  const { store, malformed } = await withProgressBar((onProgress) => readSources(sources, onProgress, onto));
  if (malformed.count > 0 && !isQuiet) {
    warn(`Skipped ${count(malformed.count, 'malformed record')}:`);
    for (const { where, reason } of malformed.examples) warn(`  ${where}: ${reason}`);
  }
  return { store, malformed };
}

export async function assemble(
  store: AspectStore,
  { isQuiet, ...options }: LoadOptions & Omit<AssembleOptions, 'home'> = {},
): Promise<Catalog> {
  tuneForCatalog(store);
  const catalog = await withProgressBar((onProgress) =>
    assembleCatalog(store, { ...options, home: homeFolder(), onProgress }),
  );
  const uncompiled = catalog.unparsed.filter(({ reason }) => reason === NOT_COMPILED).length;
  if (uncompiled > 0 && !isQuiet)
    warn(
      `${count(uncompiled, 'dbt model has', 'dbt models have')} no compiled SQL, and so no column lineage. Run \`dbt compile\` first.`,
    );
  return catalog;
}

export async function loadCatalog(
  references: readonly string[],
  depth?: SourceOptions,
): Promise<LoadedCatalog> {
  const [cache, parser] = [new SqlCache(homeFolder()), new ParserPool()];
  const onCompiledSql: SourceOptions['onCompiledSql'] = (requests) => {
    tuneParser(requests.reduce((sum, { text }) => sum + text.length, 0));
    beginParsing(requests, cache, parser);
  };
  try {
    const { store, malformed } = await loadStore(references, { ...depth, onCompiledSql });
    const storedPolicy = takeStoredPolicy(store);
    return { catalog: await assemble(store, { cache, parser }), malformed, storedPolicy };
  } finally {
    await parser.release();
  }
}

/** `--policy` outranks the one that is stored in the catalog. */
export function choosePolicy(
  { policy }: { policy?: string },
  given: Policy,
  storedPolicy: () => Policy | null,
): Policy {
  const stored = policy === undefined ? storedPolicy() : null;
  if (stored) warn('Using the policy that is stored in the catalog.');
  return stored ?? given;
}

/** The policy's file is read first, so that a typo fails fast. */
export async function loadCatalogAndPolicy(
  options: {
    from: string[];
    policy?: string;
  },
  depth?: SourceOptions,
): Promise<LoadedCatalog & { policy: Policy }> {
  const given = await loadPolicy(options.policy);
  const loaded = await loadCatalog(options.from, depth);
  return { ...loaded, policy: choosePolicy(options, given, loaded.storedPolicy) };
}
