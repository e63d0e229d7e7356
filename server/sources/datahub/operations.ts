import { MUTATIONS } from '@/engine/writeback/change';

export const WHO_AM_I = 'query LineamentWhoAmI { me { corpUser { urn username } } }';

export const CONTRACT_OF =
  'query LineamentContractOf($urn: String!) { dataset(urn: $urn) { contract { urn } } }';

/**
 * Operations come newest first. Several are asked for, to get past those that changed only the schema.
 * A second profile shows that DataHub keeps earlier ones.
 * Of frequent values and quantiles only a count or a rank is asked for, which shows that they exist.
 * Privileges cost DataHub some twenty checks a dataset, so `probe` answers for all.
 */
export const DATASET_DETAILS = `query LineamentDatasetDetails($urns: [String!]!, $probe: String!) {
  entities(urns: $urns) {
    urn
    ... on Dataset {
      operations(limit: 10) { timestampMillis lastUpdatedTimestamp operationType customOperationType }
      usageStats(range: MONTH) {
        buckets { bucket }
        aggregations { totalSqlQueries uniqueUserCount fields { fieldPath: fieldName count } }
      }
      datasetProfiles(limit: 2) {
        timestampMillis
        fieldProfiles {
          fieldPath min max median sampleValues quantiles { quantile } distinctValueFrequencies { frequency }
        }
      }
    }
  }
  probe: dataset(urn: $probe) { privileges { canViewDatasetProfile } }
}`;

/** Asks about several entities at once. The variables and the answers are named `on0`, `on1` and so on. */
export function grantedPrivilegesQuery(count: number): string {
  const names = Array.from({ length: count }, (_, at) => `on${at}`);
  const variables = names.map((name) => `$${name}: GetGrantedPrivilegesInput!`);
  const fields = names.map((name) => `${name}: getGrantedPrivileges(input: $${name}) { privileges }`);
  return `query LineamentGrantedPrivileges(${variables.join(', ')}) { ${fields.join(' ')} }`;
}

/** Every GraphQL operation that Lineament sends. The conformance suite validates each against DataHub's schemas. */
export const OPERATIONS: Record<string, string> = {
  whoAmI: WHO_AM_I,
  contractOf: CONTRACT_OF,
  datasetDetails: DATASET_DETAILS,
  grantedPrivileges: grantedPrivilegesQuery(2),
  ...MUTATIONS,
};
