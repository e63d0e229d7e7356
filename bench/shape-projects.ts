import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** A dbt project. A source lists its columns as `id, born:DATE`, and a model names its parents as `{orders}`. */
export interface ShapeProject {
  sources: Record<string, string>;
  models: Record<string, string>;
}

const COLUMNS = 'id, price, tax, discount, status';

const times = (length: number, entry: (at: number) => [string, string][]): Record<string, string> =>
  Object.fromEntries(Array.from({ length }, (_, at) => entry(at + 1)).flat());

/** `step_0` is read by the others, and has five columns. */
function below(models: ShapeProject['models']): ShapeProject {
  return { sources: { orders: COLUMNS }, models: { step_0: `select ${COLUMNS} from {orders}`, ...models } };
}

/** The head of a pull request to a hub, a chain or a ladder. */
export function withoutThreeColumns({ sources, models }: ShapeProject): ShapeProject {
  return { sources, models: { ...models, step_0: 'select id, status from {orders}' } };
}

export function hub(readers: number): ShapeProject {
  return below(times(readers, (at) => [[`reader_${at}`, `select ${COLUMNS} from {step_0}`]]));
}

export function chain(steps: number): ShapeProject {
  return below(times(steps, (at) => [[`step_${at}`, `select ${COLUMNS} from {step_${at - 1}}`]]));
}

/** Birth dates and genders from two sources run down a chain, and meet a new source's postcodes at each step. */
export function joiningChain(steps: number): ShapeProject {
  return peopleChain(steps, (at) => (at === 1 ? 'b.gender, b.zip_code' : 'a.gender, b.zip_code'));
}

/** Each step fills in postcodes from a new source, so every source's data reaches every later step. */
export function mergingChain(steps: number): ShapeProject {
  return peopleChain(steps, () => 'a.gender, coalesce(a.zip_code, b.zip_code) as zip_code');
}

/** At each step people are split between two models, and united again. */
export function ladder(steps: number): ShapeProject {
  const { sources, models } = peopleChain(0, () => '');
  const rungs = times(steps, (at) => [
    [`left_${at}`, `select * from {step_${at - 1}}`],
    [`right_${at}`, `select * from {step_${at - 1}}`],
    [`step_${at}`, `select * from {left_${at}} union all select * from {right_${at}}`],
  ]);
  return { sources, models: { ...models, ...rungs } };
}

function peopleChain(steps: number, selectAt: (step: number) => string): ShapeProject {
  const on = 'on a.customer_id = b.customer_id';
  return {
    sources: {
      people_0: 'customer_id, birth_date:DATE, gender:VARCHAR, zip_code:VARCHAR',
      ...times(steps, (at) => [[`people_${at}`, 'customer_id, gender:VARCHAR, zip_code:VARCHAR']]),
    },
    models: {
      step_0: 'select customer_id, birth_date, gender, zip_code from {people_0}',
      ...times(steps, (at) => [
        [
          `step_${at}`,
          `select a.customer_id, a.birth_date, ${selectAt(at)} from {step_${at - 1}} a join {people_${at}} b ${on}`,
        ],
      ]),
    },
  };
}

/** Writes the project's manifest.json and catalog.json into a new folder, and returns that. */
export function writeArtifacts(folder: string, { sources, models }: ShapeProject): string {
  const idOf = (name: string): string => (name in sources ? `source.shop.raw.${name}` : `model.shop.${name}`);
  const byId = (texts: Record<string, string>, describe: (name: string, text: string) => object): object =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [idOf(name), describe(name, text)]));
  const metadata = (kind: string): object => ({
    dbt_schema_version: `https://schemas.getdbt.com/dbt/${kind}.json`,
    adapter_type: 'duckdb',
  });
  const place = { database: 'db', schema: 'main' };
  const manifest = {
    metadata: metadata('manifest/v12'),
    sources: byId(sources, (name) => ({ resource_type: 'source', name, ...place })),
    nodes: byId(models, (name, sql) => ({
      ...{ resource_type: 'model', name, ...place, original_file_path: `models/${name}.sql` },
      raw_code: sql.replace(/\{(\w+)\}/g, "{{ ref('$1') }}"),
      compiled_code: sql.replace(/\{(\w+)\}/g, 'db.main.$1'),
      depends_on: { nodes: [...sql.matchAll(/\{(\w+)\}/g)].map(([, parent = '']) => idOf(parent)) },
    })),
  };
  const columnOf = (text: string, index: number): [string, object] => {
    const [name = '', type = 'INTEGER'] = text.split(':');
    return [name, { name, type, index }];
  };
  const catalog = {
    metadata: metadata('catalog/v1'),
    nodes: {},
    sources: byId(sources, (_, columns) => ({
      columns: Object.fromEntries(columns.split(', ').map(columnOf)),
    })),
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'catalog.json'), JSON.stringify(catalog));
  return folder;
}
