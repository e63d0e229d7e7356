// A dataset's operations, as GraphQL gives them.
export function operations({ store, holds }) {
  // Without the privilege the list is empty, and there is no error.
  const latest = ({ limit = 100 }, { urn }) =>
    holds('VIEW_DATASET_OPERATIONS')
      ? store
          .seriesOf(urn, 'operation')
          .toSorted((a, b) => b.lastUpdatedTimestamp - a.lastUpdatedTimestamp)
          .slice(0, limit)
      : [];

  return {
    types: `
      type Operation {
        timestampMillis: Long!, lastUpdatedTimestamp: Long!, operationType: String!, customOperationType: String }
      extend type Dataset { operations(limit: Int): [Operation!] }`,
    resolvers: { Dataset: { operations: latest } },
  };
}
