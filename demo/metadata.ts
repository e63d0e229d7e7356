import { entityTypeOf, fieldUrn, idOf } from '@/engine/catalog/aspects/urn';
import { POLICY_URN, policyProperties, withStoredPolicy } from '@/engine/policy/stored-policy';
import { DEMO_POLICY } from './policy';

export const VARIANTS = ['healthy', 'faulty'] as const;
export type Variant = (typeof VARIANTS)[number];

const HOUR = 3_600_000;
/** When the export was taken: the morning after the project's `as_of`. */
const TAKEN_AT = Date.UTC(2026, 6, 1, 6);

type Entity = [urn: string, aspects: Record<string, object>];

const dataset = (platform: string, name: string): string =>
  `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},PROD)`;
const warehouse = (name: string): string => dataset('dbt', `harbourlight.${name}`);
const team = (id: string): string => `urn:li:corpGroup:${id}`;
const ownedBy = (id: string) => ({ ownership: { owners: [{ owner: team(id), type: 'TECHNICAL_OWNER' }] } });
const inDomain = (id: string) => ({ domains: { domains: [`urn:li:domain:${id}`] } });
const slug = (title: string): string => title.toLowerCase().replaceAll(' ', '-');

function schemaOf(columns: Record<string, 'String' | 'Number'>): object {
  return {
    fields: Object.entries(columns).map(([fieldPath, type]) => ({
      fieldPath,
      nativeDataType: type === 'String' ? 'VARCHAR' : 'DOUBLE',
      type: { type: { [`com.linkedin.schema.${type}Type`]: {} } },
    })),
  };
}

function dashboard(
  title: string,
  owner: string,
  domain: string,
  viewsCount: number,
  charts: Record<string, [table: string, ...columns: string[]]>,
): Entity[] {
  const chartUrn = (name: string): string => `urn:li:chart:(looker,${slug(name)})`;
  const tiles = Object.entries(charts).map(
    ([name, [table, ...columns]]): Entity => [
      chartUrn(name),
      {
        chartInfo: { title: name, inputs: [{ string: table }] },
        inputFields: { fields: columns.map((column) => ({ schemaFieldUrn: fieldUrn(table, column) })) },
        ...inDomain(domain),
      },
    ],
  );
  const aspects = {
    dashboardInfo: { title, charts: Object.keys(charts).map(chartUrn) },
    dashboardUsageStatistics: { timestampMillis: Date.UTC(2026, 5, 30), viewsCount },
    ...ownedBy(owner),
    ...inDomain(domain),
  };
  return [[`urn:li:dashboard:(looker,${slug(title)})`, aspects], ...tiles];
}

function organisation(): Entity[] {
  const teams = ['Data Platform', 'Data Science', 'Lending', 'Member Services'];
  const term = (name: string, definition: string): Entity => [
    `urn:li:glossaryTerm:${slug(name)}`,
    { glossaryTermInfo: { name, definition } },
  ];
  const termOn = (table: string, column: string, name: string): Entity => [
    fieldUrn(warehouse(table), column),
    { glossaryTerms: { terms: [{ urn: `urn:li:glossaryTerm:${slug(name)}` }] } },
  ];
  return [
    [POLICY_URN, { datasetProperties: withStoredPolicy(undefined, policyProperties(DEMO_POLICY, [])) }],
    ...teams.map((displayName): Entity => [team(slug(displayName)), { corpGroupInfo: { displayName } }]),
    [team('growth'), { corpGroupInfo: { displayName: 'Growth' }, status: { removed: true } }],
    ...['Finance', 'Members'].map(
      (name): Entity => [`urn:li:domain:${slug(name)}`, { domainProperties: { name } }],
    ),
    term('Email Address', 'Where a member gets mail.'),
    term('Haircut', 'The share of a market value that is not lent against.'),
    term('Label', 'What a model is trained to predict.'),
    termOn('membership.members', 'email', 'Email Address'),
    termOn('lending.collateral', 'haircut_pct', 'Haircut'),
    termOn('ml.churn_labels', 'has_churned', 'Label'),
  ];
}

function reporting(isFaulty: boolean): Entity[] {
  const targets = dataset('postgres', 'planning.public.lending_targets');
  return [
    // Planted fault: a table is deleted while a chart still reads it.
    [
      targets,
      {
        schemaMetadata: schemaOf({ asset_class: 'String', target: 'Number' }),
        status: { removed: isFaulty },
        ...ownedBy('lending'),
      },
    ],
    ...dashboard('Collateral Risk', 'lending', 'finance', 840, {
      'Margin by Asset Class': [warehouse('finance.margin_report'), 'asset_class', 'margin_amount'],
      'Thinnest Cover': [warehouse('finance.margin_report'), 'loan_id', 'margin_ratio'],
      'Lending Targets': [targets, 'asset_class', 'target'],
    }),
    ...dashboard('Help Desk', 'member-services', 'members', 210, {
      'Satisfaction by Area': [warehouse('support.satisfaction_by_area'), 'zip_prefix', 'mean_satisfaction'],
      ...(isFaulty && {
        'Unhappy Callers': [warehouse('research.complaint_history'), 'zip_code', 'birth_year', 'occupation'],
      }),
    }),
    ...dashboard('Campaigns', 'member-services', 'members', 120, {
      'Recipients by Campaign': [warehouse('marketing.campaign_recipients'), 'campaign', 'recipient'],
    }),
  ];
}

function loads(isFaulty: boolean): Entity[] {
  const propertyUrn = 'urn:li:structuredProperty:harbourlight.freshnessSla';
  const loaded = (hoursAgo: number) => {
    const time = TAKEN_AT - hoursAgo * HOUR;
    return { operation: { operationType: 'INSERT', lastUpdatedTimestamp: time, timestampMillis: time } };
  };
  const daily = { structuredProperties: { properties: [{ propertyUrn, values: [{ string: 'Daily' }] }] } };
  // Planted fault: the feed of transactions has stopped, and the features with it.
  const outage = isFaulty ? 96 : 0;
  return [
    [propertyUrn, { propertyDefinition: { qualifiedName: idOf(propertyUrn), displayName: 'Freshness SLA' } }],
    [warehouse('banking.transactions'), loaded(outage + 5)],
    [warehouse('ml.churn_features_offline'), { ...loaded(outage + 4), ...daily }],
    [warehouse('ml.churn_features_online'), { ...loaded(outage + 4), ...daily }],
    [warehouse('finance.margin_report'), { ...loaded(3), ...daily }],
  ];
}

function statistics(isFaulty: boolean): Entity[] {
  // Planted fault: profiling was switched on with its defaults, which keep sample values.
  const sampled = (fieldPath: string, sampleValues: string[]) => ({
    fieldPath,
    nullCount: 0,
    ...(isFaulty && { sampleValues }),
  });
  const fieldProfiles = [
    sampled('full_name', ['Member 1', 'Member 2']),
    sampled('email', ['member1@example.com', 'member2@example.com']),
  ];
  // Researchers query the export by hand, and never ask for a birth date.
  const queried = (day: number): Entity => [
    warehouse('research.research_export'),
    {
      datasetUsageStatistics: {
        timestampMillis: Date.UTC(2026, 5, day),
        totalSqlQueries: 9,
        fieldCounts: [
          { fieldPath: 'zip_code', count: 8 },
          { fieldPath: 'gender', count: 3 },
        ],
      },
    },
  ];
  return [
    [
      warehouse('membership.members'),
      { datasetProfile: { timestampMillis: TAKEN_AT - HOUR, fieldProfiles } },
    ],
    ...(isFaulty ? [3, 16, 29].map(queried) : []),
  ];
}

/** Planted fault: a hand-made copy of the margin report, with no lineage, feeds a dashboard of its own. */
function handMadeCopy(): Entity[] {
  const copy = dataset('duckdb', 'harbourlight.board.margin_report_v2');
  const schemaMetadata = schemaOf({
    loan_id: 'Number',
    asset_class: 'String',
    principal: 'Number',
    market_value: 'Number',
    lendable_value: 'Number',
    margin_amount: 'Number',
    margin_ratio: 'Number',
    reviewer_note: 'String',
  });
  return [
    [copy, { schemaMetadata, ...ownedBy('lending'), ...inDomain('finance') }],
    ...dashboard('Board Pack', 'lending', 'finance', 35, {
      'Cover by Asset Class': [copy, 'asset_class', 'margin_ratio'],
    }),
  ];
}

function featureTable(name: string, source: string, features: string[]): Entity[] {
  const mlFeatures = features.map((feature) => `urn:li:mlFeature:(${name},${feature})`);
  return [
    [
      `urn:li:mlFeatureTable:(urn:li:dataPlatform:feast,${name})`,
      { mlFeatureTableProperties: { mlFeatures }, ...ownedBy('data-science') },
    ],
    ...mlFeatures.map((urn): Entity => [urn, { mlFeatureProperties: { sources: [warehouse(source)] } }]),
  ];
}

function machineLearning(isFaulty: boolean): Entity[] {
  const sageMaker = (type: string, name: string): string =>
    `urn:li:${type}:(urn:li:dataPlatform:sagemaker,${name},PROD)`;
  const [model, deployment] = [
    sageMaker('mlModel', 'churn'),
    sageMaker('mlModelDeployment', 'churn-endpoint'),
  ];
  const flow = 'urn:li:dataFlow:(airflow,retention,prod)';
  const scores = dataset('s3', 'harbourlight-lake/retention/offers');
  const activity = ['spend_30d', 'transactions_30d'];
  const featureStore = [
    ...featureTable('churn_offline', 'ml.churn_features_offline', activity),
    ...featureTable('churn_online', 'ml.churn_features_online', activity),
    ...featureTable('churn_profile', 'ml.churn_profile', ['mail_provider', 'open_principal', 'plan_risk']),
  ];
  return [
    ...featureStore,
    [
      model,
      {
        mlModelProperties: {
          mlFeatures: featureStore.map(([urn]) => urn).filter((urn) => entityTypeOf(urn) === 'mlFeature'),
          deployments: [deployment],
          customProperties: { label_column: fieldUrn(warehouse('ml.churn_labels'), 'has_churned') },
        },
        // Planted fault: the model reads a part of each email address, and does not say so.
        globalTags: { tags: isFaulty ? [] : [{ tag: 'urn:li:tag:dbt:pii' }] },
        ...ownedBy('data-science'),
      },
    ],
    [deployment, { mlModelDeploymentProperties: {} }],
    // Planted fault: the pipeline's only owner is a team that no longer exists.
    [flow, { dataFlowInfo: { name: 'retention' }, ...ownedBy(isFaulty ? 'growth' : 'data-science') }],
    [
      `urn:li:dataJob:(${flow},choose_offers)`,
      {
        dataJobInfo: { name: 'choose_offers' },
        dataJobInputOutput: {
          inputDatasets: [warehouse('ml.churn_features_online')],
          outputDatasets: [scores],
        },
        dataTransformLogic: {
          transforms: [
            {
              queryStatement: { language: 'UNKNOWN', value: 'offers = features.apply(choose_offer, axis=1)' },
            },
          ],
        },
      },
    ],
    [
      scores,
      {
        schemaMetadata: schemaOf({ member_id: 'Number', offer: 'String' }),
        // Nobody has said where the faulty variant's bucket is, so one rule cannot be told.
        ...(!isFaulty && { datasetProperties: { customProperties: { region: 'us-east-2' } } }),
        ...ownedBy('data-science'),
      },
    ],
  ];
}

/** What DataHub would know of the company and dbt does not, as export records. */
export function metadataOf(variant: Variant): object[] {
  const isFaulty = variant === 'faulty';
  return [
    ...organisation(),
    ...reporting(isFaulty),
    ...machineLearning(isFaulty),
    ...loads(isFaulty),
    ...statistics(isFaulty),
    ...(isFaulty ? handMadeCopy() : []),
  ].flatMap(([entityUrn, aspects]) =>
    Object.entries(aspects).map(([aspectName, json]) => ({
      entityType: entityUrn.split(':')[2],
      entityUrn,
      changeType: 'UPSERT',
      aspectName,
      aspect: { json },
      systemMetadata: { lastObserved: TAKEN_AT },
    })),
  );
}
