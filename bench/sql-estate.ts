import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRecord } from '@/engine/base/collections';

interface Node {
  name: string;
  database: string;
  resource_type: string;
  config: { materialized?: string };
  compiled_code?: string;
}

interface Manifest {
  nodes: Record<string, Node>;
}

export const TUVA = join(
  process.env.LINEAMENT_PUBLIC_DATA || '../shared',
  'data',
  'dbt',
  'tuva-snowflake-v7',
);

/** The sections of each artifact that have an entry for every node. */
const SECTIONS = {
  'manifest.json': ['nodes', 'sources', 'disabled', 'parent_map', 'child_map'],
  'catalog.json': ['nodes', 'sources'],
};

/** Writes the artifacts of an estate that holds a dbt project several times over, each copy in a database of its own. */
export function generateSqlEstate(folder: string, project = TUVA, copies = 10): void {
  const { nodes }: Manifest = readJson(join(project, 'manifest.json'));
  const names = new Set(
    Object.values(nodes).flatMap(({ name, database }) => [name, database].map(lowerCase)),
  );
  mkdirSync(folder, { recursive: true });
  for (const [file, sections] of Object.entries(SECTIONS)) {
    const artifact = readJson(join(project, file));
    for (const section of sections) {
      const entries = Array.from({ length: copies }, (_, copy) => renamed(artifact[section], names, copy));
      artifact[section] = Object.assign({}, ...entries);
    }
    writeJson(join(folder, file), artifact);
  }
}

/** Puts a filter on the model in the middle of the estate. Each call gives SQL that no cache has seen. */
export function editOneModel(folder: string): void {
  const path = join(folder, 'manifest.json');
  const manifest: Manifest = readJson(path);
  const models = Object.values(manifest.nodes).filter(
    ({ resource_type: type, config }) => type === 'model' && config.materialized === 'table',
  );
  const model = models[Math.floor(models.length / 2)];
  if (!model) throw new Error(`${path} has no model to edit`);
  const [original] = (model.compiled_code ?? '').replace(/^select \* from \(\n/, '').split('\n) as edited ');
  model.compiled_code = `select * from (\n${original}\n) as edited where ${Date.now()} > 0`;
  writeJson(path, manifest);
}

/** Adds the copy's number to each of the names, wherever it stands: in a key, a path, a `ref` or SQL. */
function renamed(value: unknown, names: ReadonlySet<string>, copy: number): unknown {
  const inText = (text: string): string =>
    text.replace(/\w+/g, (word) =>
      names.has(lowerCase(word).replace(/^__dbt__cte__/, '')) ? `${word}_${copy}` : word,
    );
  if (typeof value === 'string') return inText(value);
  if (Array.isArray(value)) return value.map((item) => renamed(item, names, copy));
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, item]) =>
    // SQL that names no table would otherwise be the same in every copy, and be parsed only once.
    key === 'compiled_code' && typeof item === 'string'
      ? [key, `-- Copy ${copy}\n${inText(item)}`]
      : [inText(key), renamed(item, names, copy)],
  );
  return Object.fromEntries(entries);
}

/** In ASCII, as dbt writes it. */
function writeJson(path: string, value: unknown): void {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(path, JSON.stringify(value).replace(/[\u0080-\uffff]/g, escaped));
}

const lowerCase = (text: string): string => text.toLowerCase();
const readJson = (path: string): ReturnType<typeof JSON.parse> => JSON.parse(readFileSync(path, 'utf8'));
