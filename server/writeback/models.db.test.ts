import { expect, test } from 'vitest';
import { essenceOf, ticked } from '@/test/approving';
import { aspects, field, ownership, table, urn } from '@/test/records';
import { useServices } from '@/test/services';
import { openCatalog } from '@/test/write-back';

const app = useServices();
const SOURCE = urn('dw.crm.customers');
const FEATURE = 'urn:li:mlFeature:(customers,detail)';
const MODEL = 'urn:li:mlModel:(urn:li:dataPlatform:mlflow,churn,PROD)';
const DEPLOYMENT = 'urn:li:mlModelDeployment:(urn:li:dataPlatform:sagemaker,churn,PROD)';
const PROPERTY = 'urn:li:structuredProperty:lineament.findings';
const typeUrn = (type) => `urn:li:entityType:datahub.${type}`;

const churn = (column = 'detail #PII') => [
  table(SOURCE, ['id', column], { owners: ['ann'] }),
  aspects(FEATURE, { mlFeatureProperties: { sources: [field('dw.crm.customers/detail')] } }),
  aspects(MODEL, {
    mlModelProperties: { mlFeatures: [FEATURE], deployments: [DEPLOYMENT] },
    ownership: ownership(['ann']),
  }),
  aspects(DEPLOYMENT, { mlModelDeploymentProperties: {} }),
  // As an earlier release defined it.
  aspects(PROPERTY, {
    propertyDefinition: {
      qualifiedName: 'lineament.findings',
      cardinality: 'MULTIPLE',
      entityTypes: [typeUrn('dataset')],
    },
  }),
];
const signsOn = ({ globalTags, structuredProperties, institutionalMemory }) =>
  [globalTags?.tags, structuredProperties?.properties, institutionalMemory?.elements].map(
    (list) => list?.length ?? 0,
  );

test.each([
  ['DataHub v1.7.0', MODEL, 'MLflow churn'],
  ['DataHub v1.6.0', SOURCE, 'Snowflake customers'],
  ['a local catalog', SOURCE, 'Snowflake customers'],
])(
  'on %s, a finding is recorded on its model, with the incident where it is taken',
  async (target, holder, subject) => {
    const catalog = await openCatalog(app, target, churn());
    const before = essenceOf(await catalog.entities());
    const preview = await catalog.preview('compliance-propagation');
    expect(preview.steps.find(({ action }) => action.includes('incident')).subject).toBe(subject);

    const [{ approvalId }] = await catalog.approve(ticked(preview, ({ role }) => role === 'record'));
    expect(await catalog.approvals()).toMatchObject([{ status: 'confirmed' }]);
    expect(await catalog.ofType('incident')).toMatchObject([
      {
        incidentInfo: { entities: [holder], description: expect.stringMatching(/customers\.detail.*churn/) },
      },
    ]);
    expect(signsOn(await catalog.aspects(MODEL))).toEqual([1, 1, 1]);
    expect((await catalog.aspects(PROPERTY)).propertyDefinition.entityTypes).toEqual(
      ['dataset', 'mlModel', 'mlFeature'].map(typeUrn),
    );

    await catalog.undo(approvalId);
    expect(essenceOf(await catalog.entities())).toEqual(before);
  },
);

test('the label on the model is a verified fix', async () => {
  const catalog = await openCatalog(app, 'DataHub v1.5.0', churn());
  const preview = await catalog.preview('compliance-propagation');
  expect(preview.summary).toBe('Label MLflow churn as PII');
  await catalog.approve(ticked(preview));
  expect((await catalog.aspects(MODEL)).globalTags.tags).toEqual([{ tag: 'urn:li:tag:PII' }]);
  expect(await catalog.approvals()).toMatchObject([{ fix: 'label-asset', verdict: 'verified' }]);
});

test('a change at the source marks the model above it, until it is mended', async () => {
  const catalog = await openCatalog(app, 'DataHub v1.5.0', churn('detail:number "Spend, in USD."'));
  await catalog.ingest(churn('detail:number "Spend, in EUR."').slice(0, 1));
  await catalog.approve(ticked(await catalog.preview('semantic-change')));
  const signs = async () => [signsOn(await catalog.aspects(SOURCE)), signsOn(await catalog.aspects(MODEL))];
  expect(await signs()).toEqual([
    [1, 1, 1],
    [1, 1, 1],
  ]);
  await catalog.ingest(churn('detail:number "Spend, in USD."').slice(0, 1));
  expect(await signs()).toEqual([
    [0, 0, 1],
    [0, 0, 1],
  ]);
});
