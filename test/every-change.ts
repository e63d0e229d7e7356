import { fieldUrn } from '@/engine/catalog/aspects/urn';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { POLICY_URN, policyProperties } from '@/engine/policy/stored-policy';
import { isReversible, reversed } from '@/engine/writeback/change';
import { chartUrn, dashboardUrn, jobUrn, urn } from './records';

const entity = urn('dw.crm.customers');
const text = 'Some *text*.';
const labels = ['urn:li:tag:PII', 'urn:li:glossaryTerm:7f3a'];
const homes = [
  entity,
  chartUrn('c'),
  dashboardUrn('d'),
  jobUrn('f', 'j'),
  'urn:li:mlFeature:(users,age)',
  'urn:li:mlModel:(urn:li:dataPlatform:mlflow,churn,PROD)',
];
const owned = [
  ...homes,
  'urn:li:mlPrimaryKey:(users,id)',
  'urn:li:mlModelDeployment:(urn:li:dataPlatform:sagemaker,churn,PROD)',
];
const property = 'urn:li:structuredProperty:lineament.findings';
const assertion = 'urn:li:assertion:lineament-1';

const FACTS = [
  ...labels.flatMap((label) =>
    [...homes.map((home) => [home, null]), [entity, 'a/b~c'], [fieldUrn(entity, 'email'), null]].map(
      ([at, path]) => ({
        ...{ kind: 'label', entity: at, path, label, name: 'PII', aliases: [] },
      }),
    ),
  ),
  ...owned.flatMap((at) =>
    ['urn:li:corpuser:a', 'urn:li:corpGroup:b'].map((owner) => ({
      kind: 'owner',
      entity: at,
      owner,
      name: 'A',
      aliases: [],
    })),
  ),
  ...homes.flatMap((at) => [
    { kind: 'property', entity: at, property, name: 'Findings', value: 'a:1' },
    { kind: 'link', entity: at, url: 'http://127.0.0.1:4747/c/a/findings/1', text },
  ]),
  { kind: 'deprecation', entity, note: text, replacement: urn('dw.crm.clients'), aliases: [] },
  { kind: 'incident', entity: 'urn:li:incident:lineament-1', asset: entity, title: 'A', text, priority: 1 },
  { kind: 'document', entity: 'urn:li:document:lineament-1', title: 'A', text, assets: [entity] },
  ...[
    ...['string', 'number', 'boolean', 'date', 'nested', 'bytes', 'unknown'].map((type) => ({
      kind: 'column',
      column: { name: 'a', nativeType: null, type },
    })),
    { kind: 'closed', columns: [{ name: 'a', nativeType: 'TIMESTAMP', type: 'date' }] },
    {
      kind: 'meaning',
      name: 'a',
      meaning: { description: text, terms: [], currencies: [], units: [], expression: null },
    },
  ].map((clause) => ({ kind: 'clause', entity: assertion, asset: entity, clause })),
  { kind: 'contract-entry', entity: 'urn:li:dataContract:1', asset: entity, assertion },
  ...['kept', 'broken', 'unknown'].map((outcome) => ({
    kind: 'contract-result',
    entity: assertion,
    asset: entity,
    outcome,
    details: text,
    time: 1,
  })),
  { kind: 'tag-definition', entity: labels[0], name: 'PII', text },
  { kind: 'property-definition', entity: property, name: 'Findings', text },
  {
    kind: 'scan-record',
    entity: 'urn:li:dataProcessInstance:lineament-1',
    name: 'A',
    time: 1,
    properties: { a: '1' },
  },
  { kind: 'stored-policy', entity: POLICY_URN, properties: policyProperties(DEFAULT_POLICY, []) },
];

/** Every kind of fact, on every type of entity that it can go to, and in both directions. */
export const EVERY_CHANGE = FACTS.map((fact) => ({ fact, want: true, subject: '' })).flatMap((change) =>
  isReversible(change) ? [change, reversed(change)] : [change],
);
