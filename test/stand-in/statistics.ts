// A dataset's usage and profiles, as GraphQL gives them.
const MONTH = 31 * 86_400_000;

export function statistics({ store, holds }) {
  // Without the privilege it is null, and there is no error. With no buckets, the total is null and not zero.
  function usageStats({ range }, { urn }) {
    if (range !== 'MONTH') throw new Error('The range is required, whatever the schema says.');
    if (!holds('VIEW_DATASET_USAGE', urn)) return null;
    const sent = store.seriesOf(urn, 'datasetUsageStatistics');
    const buckets = [...new Map(sent.map((bucket) => [bucket.timestampMillis, bucket])).values()].filter(
      ({ timestampMillis }) => Date.now() - timestampMillis <= MONTH,
    );
    const counts = new Map();
    for (const { fieldPath, count } of buckets.flatMap(({ fieldCounts }) => fieldCounts ?? []))
      counts.set(fieldPath, (counts.get(fieldPath) ?? 0) + count);
    const totals = buckets.flatMap(({ totalSqlQueries }) => totalSqlQueries ?? []);
    return {
      buckets: buckets.map(({ timestampMillis }) => ({ bucket: timestampMillis })),
      aggregations: {
        totalSqlQueries: totals.length > 0 ? totals.reduce((sum, total) => sum + total) : null,
        uniqueUserCount: new Set(
          buckets.flatMap(({ userCounts }) => userCounts ?? []).map(({ user }) => user),
        ).size,
        fields: [...counts].map(([fieldName, count]) => ({ fieldName, count })),
      },
    };
  }

  // Without the privilege the list is empty, as it is for a table that was never profiled.
  const datasetProfiles = ({ limit = 100 }, { urn }) =>
    holds('VIEW_DATASET_PROFILE', urn)
      ? store
          .seriesOf(urn, 'datasetProfile')
          .toSorted((a, b) => b.timestampMillis - a.timestampMillis)
          .slice(0, limit)
      : [];

  const privileges = (_, { urn }) => ({ canViewDatasetProfile: holds('VIEW_DATASET_PROFILE', urn) });

  return {
    types: `
      enum TimeRange { DAY WEEK MONTH QUARTER YEAR ALL }
      type FieldUsageCounts { fieldName: String, count: Int }
      type UsageQueryResultAggregations { totalSqlQueries: Int, uniqueUserCount: Int, fields: [FieldUsageCounts] }
      type UsageAggregation { bucket: Long }
      type UsageQueryResult { buckets: [UsageAggregation], aggregations: UsageQueryResultAggregations }
      type Quantile { quantile: String!, value: String! }
      type ValueFrequency { value: String!, frequency: Long! }
      type DatasetFieldProfile {
        fieldPath: String!, min: String, max: String, median: String, sampleValues: [String!]
        quantiles: [Quantile!], distinctValueFrequencies: [ValueFrequency!] }
      type DatasetProfile { timestampMillis: Long!, fieldProfiles: [DatasetFieldProfile!] }
      type EntityPrivileges { canViewDatasetProfile: Boolean }
      extend type Dataset {
        usageStats(range: TimeRange): UsageQueryResult
        datasetProfiles(limit: Int): [DatasetProfile!]
        privileges: EntityPrivileges }`,
    resolvers: { Dataset: { usageStats, datasetProfiles, privileges } },
  };
}
