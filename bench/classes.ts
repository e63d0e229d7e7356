import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '@/engine/base/collections';
import { applyRecord } from '@/engine/catalog/aspects/records';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { registerOf } from '@/engine/privacy/register';

/** Names, contact details, birth dates, IDs and bank details. */
const CORE =
  /^user\.(name|contact\.(email|phone_number|fax_number|address)|demographic\.date_of_birth|government_id|financial\.(bank_account|credit_card))/;
const TYPES: Record<string, string> = {
  string: 'StringType',
  integer: 'NumberType',
  float: 'NumberType',
  boolean: 'BooleanType',
};

interface Field {
  system: string;
  table: string;
  name: string;
  type: string;
  labelled: string;
  found?: string;
}

/** Scores the classifier on fields that the Fides project has labelled, with each system as a catalog of its own. */
export async function benchClasses(): Promise<void> {
  const path = join(process.env.LINEAMENT_PUBLIC_DATA || '../shared', 'data', 'fides', 'fields.csv');
  console.log("\nClassifying the fields of Fides's systems");
  if (!existsSync(path)) return console.log(`  Not run: ${path} is missing.`);
  const lines = readFileSync(path, 'utf8').trim().split(/\r?\n/).slice(1);
  const fields = lines.map((line): Field => {
    const [system = '', table = '', name = '', type = '', labelled = ''] = line.split(',');
    return { system, table, name, type, labelled };
  });
  const systems = [...groupBy(fields, ({ system }) => system).values()];
  for (const own of systems) classify(own);
  report('All systems', fields);
  report('Odd ones, in order of name', systems.filter((_, at) => at % 2 === 0).flat());
  report('Even ones', systems.filter((_, at) => at % 2 === 1).flat());
}

function classify(fields: Field[]): void {
  const urn = (table: string): string => `urn:li:dataset:(urn:li:dataPlatform:saas,${table},PROD)`;
  const store = new AspectStore();
  for (const [table, own] of groupBy(fields, (field) => field.table)) {
    const json = {
      fields: own.map(({ name, type }) => ({ fieldPath: name, type: TYPES[type] ?? 'NullType' })),
    };
    applyRecord(store, {
      entityType: 'dataset',
      entityUrn: urn(table),
      changeType: 'UPSERT',
      aspectName: 'schemaMetadata',
      aspect: { json },
    });
  }
  for (const { column, category } of registerOf(buildCatalog(store), DEFAULT_POLICY)) {
    const field = fields.find(({ table, name }) => urn(table) === column.asset.urn && name === column.name);
    if (field) field.found = category;
  }
}

function report(title: string, fields: readonly Field[]): void {
  const share = (some: readonly Field[], test: (field: Field) => boolean): string =>
    `${some.filter(test).length} of ${some.length} (${((some.filter(test).length / some.length) * 100).toFixed(1)}%)`;
  const core = fields.filter(({ labelled }) => CORE.test(labelled));
  const found = core.filter((field) => field.found);
  const isRight = ({ labelled, found = '' }: Field): boolean =>
    found.startsWith(labelled) || (CORE.test(found) && labelled.startsWith(found));
  const operations = fields.filter(({ labelled }) => labelled === 'system.operations');
  console.log(
    `  ${title}: found ${share(core, (field) => found.includes(field))}, right category ${share(found, isRight)}, operations flagged ${share(operations, (field) => CORE.test(field.found ?? ''))}`,
  );
}
