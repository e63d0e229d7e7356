// Edits to the demo's sources and to what a console holds beside them. Each takes two numbers to choose with.
import { readFileSync } from 'node:fs';
import { urnOfNode } from '@/engine/catalog/dbt/node-graph';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { demoPolicyUnder } from '@/server/core/policy/demo-policy';
import { aspects, changedAt, ownership, table, tags, terms } from './records';

const DAY = 24 * 60 * 60_000;

export function demoWorld() {
  const read = (name) => JSON.parse(readFileSync(`demo/catalogs/faulty/${name}.json`, 'utf8'));
  return {
    files: { datahub: read('datahub'), manifest: read('dbt/manifest'), catalog: read('dbt/catalog') },
    policy: demoPolicyUnder(DEFAULT_POLICY),
    changes: [],
    now: Date.parse('2026-07-01T12:00:00Z'),
  };
}

const nth = (items, n) => items[n % items.length];
const nodeOf = ({ files }, n) =>
  nth(
    Object.entries(files.manifest.nodes).filter(([id]) => !id.startsWith('test.keys')),
    n,
  );
const urnOf = (world, n) => urnOfNode({ ...nodeOf(world, n)[1] });
const columnsOf = ({ files: { catalog } }, n) =>
  nth([...Object.values(catalog.nodes), ...Object.values(catalog.sources)], n).columns;
const add = (world, records) => world.files.datahub.push(...records);

function keepLocally(world, fact) {
  const change = { fact: { ...fact, name: 'Local', aliases: [] }, want: true, subject: 'A table' };
  world.changes.push({ id: (world.changes.at(-1)?.id ?? 0) + 1, change, time: world.now });
}

export const EDITS = {
  nothing() {},
  'drop a column'(world, a, b) {
    const columns = columnsOf(world, a);
    delete columns[nth(Object.keys(columns), b)];
  },
  'retype a column'(world, a, b) {
    Object.assign(nth(Object.values(columnsOf(world, a)), b) ?? {}, { type: 'BOOLEAN' });
  },
  'add a column'(world, a, b) {
    const name = nth(['email', 'diagnosis', 'postcode', 'total'], b);
    columnsOf(world, a)[name] = { name, index: 99, type: 'VARCHAR' };
  },
  'edit SQL'(world, a, b) {
    const [, node] = nodeOf(world, a);
    const edit = nth(
      [
        (sql) => `select * from (${sql}) as edited where member_id > ${b}`,
        (sql) => sql.replace(/\bsum\(/, 'avg(').replace('30 days', '3 days'),
        (sql) => `select ( ${sql}`,
      ],
      b,
    );
    Object.assign(node, { compiled_code: edit(node.compiled_code), raw_code: edit(node.raw_code) });
  },
  'call a macro'(world, a, b) {
    const [, node] = nodeOf(world, a);
    node.raw_code += `\n{{ probe(ref('${nodeOf(world, b)[1].name}')) }}`;
    if (!world.files.manifest.macros) EDITS['edit the macro'](world, a, b);
  },
  'edit the macro'(world, a, b) {
    const query = `'select ${nth(['member_id', 'email'], a)} from ' ~ relation ~ ' join ' ~ ref('${nodeOf(world, b)[1].name}')`;
    const macro_sql = `{% macro probe(relation) %}{{ run_query(${query}) }}{% endmacro %}`;
    const macro = { name: 'probe', package_name: 'harbourlight', macro_sql };
    world.files.manifest.macros = { 'macro.harbourlight.probe': macro };
    world.files.manifest.metadata.project_name = 'harbourlight';
  },
  'test a column'(world, a, b) {
    const [[child, { package_name }], [parent]] = [nodeOf(world, a), nodeOf(world, b)];
    const test_metadata = { name: 'relationships', kwargs: { column_name: 'member_id', field: 'member_id' } };
    const test = { name: 'keys', resource_type: 'test', package_name, test_metadata, attached_node: child };
    world.files.manifest.nodes[`test.keys_${b % 2}`] = { ...test, depends_on: { nodes: [parent] } };
  },
  'give a group an owner'(world, a, b) {
    nodeOf(world, a)[1].group = 'finance';
    world.files.manifest.groups = { finance: { name: 'finance', owner: { name: `person_${b}` } } };
  },
  'move a model'(world, a, b) {
    const [, node] = nodeOf(world, a);
    if (b % 2) node.schema = `moved_${b}`;
    else node.config.materialized = 'ephemeral';
  },
  'copy a model'(world, a, b) {
    const [id, node] = nodeOf(world, a);
    const name = `${node.name}_v${b}`;
    world.files.manifest.nodes[`${id}_v${b}`] = { ...structuredClone(node), name, alias: name };
  },
  'remove a model'(world, a) {
    delete world.files.manifest.nodes[nodeOf(world, a)[0]];
  },
  'declare lineage'(world, a, b) {
    const from = { member_id: `${urnOf(world, b)}/member_id` };
    add(world, table(`dw.marketing.copy_${a % 3}`, 'member_id, email', { from }));
  },
  'close a cycle'(world, a, b) {
    const from = { member_id: 'dw.marketing.loop/member_id' };
    add(
      world,
      table('dw.marketing.loop', 'member_id', { from: { member_id: `${urnOf(world, b)}/member_id` } }),
    );
    add(world, table(urnOf(world, a), null, { from }));
  },
  'add a namesake'(world, a, b) {
    add(
      world,
      table(`dbt:a_${b % 2}.old.${nodeOf(world, a)[1].name}`, nth(['tenant_id, email', 'total'], b)),
    );
  },
  'rename a tag'(world, a) {
    add(world, aspects('urn:li:tag:PII', { tagProperties: { name: nth(['PII', 'Non-PII', 'Blue'], a) } }));
  },
  'correct a class'(world, a, b) {
    const category = nth(['none', 'user.contact.email'], b);
    const classes = [{ asset: nodeOf(world, a)[1].name, column: 'member_id', category, form: 'plain' }];
    world.policy = { ...world.policy, pii: { ...world.policy.pii, classes } };
  },
  label(world, a, b) {
    const labels = { globalTags: tags([nth(['PII', 'Tier1'], b)]), glossaryTerms: terms(['euros']) };
    const editableSchemaMetadata = { editableSchemaFieldInfo: [{ fieldPath: 'member_id', ...labels }] };
    add(world, aspects(urnOf(world, a), b % 3 ? { editableSchemaMetadata } : labels));
  },
  'change an owner'(world, a, b) {
    const [, node] = nodeOf(world, a);
    node.meta = node.config.meta = {};
    if (b % 2) add(world, aspects(urnOf(world, a), { ownership: ownership([`person_${b}`]) }));
  },
  'remove an entity'(world, a, b) {
    const { entityUrn } = nth(world.files.datahub, a);
    if (b % 2) add(world, aspects(entityUrn, { status: { removed: true } }));
    else world.files.datahub = world.files.datahub.filter((record) => record.entityUrn !== entityUrn);
  },
  'damage a record'(world, a) {
    add(world, aspects(nth(world.files.datahub, a).entityUrn, { ownership: { owners: 1 } }));
  },
  'load a table'(world, a) {
    const records = aspects(urnOf(world, a), changedAt(world.now));
    add(
      world,
      records.map((record) => ({ ...record, systemMetadata: { lastObserved: world.now } })),
    );
  },
  'narrow the scope'(world, a, b) {
    const exclude = b % 2 ? [`*.${nodeOf(world, a)[1].name}`] : [];
    world.policy = { ...world.policy, scope: { ...world.policy.scope, exclude } };
  },
  'drop the rules'(world) {
    world.policy = { ...world.policy, rules: [] };
  },
  'make an exception for a day'(world, a) {
    const until = new Date(world.now + DAY).toISOString().slice(0, 10);
    const exception = {
      detector: 'pii-regression',
      action: 'suppress',
      asset: urnOf(world, a),
      reason: 'For now',
      until,
    };
    world.policy = { ...world.policy, exceptions: [...world.policy.exceptions, exception] };
  },
  'approve a label'(world, a, b) {
    const label = nth(['urn:li:tag:PII', 'urn:li:glossaryTerm:euros'], b);
    const path = nth(['member_id', 'email', 'amount'], b >> 1);
    keepLocally(world, { kind: 'label', entity: urnOf(world, a), path, label });
  },
  'approve an owner'(world, a) {
    keepLocally(world, { kind: 'owner', entity: urnOf(world, a), owner: 'urn:li:corpGroup:growth' });
  },
  undo(world) {
    world.changes.pop();
  },
  wait(world, a) {
    world.now += (1 + (a % 40)) * DAY;
  },
};
