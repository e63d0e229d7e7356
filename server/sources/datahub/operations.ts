import { MUTATIONS } from '@/engine/writeback/change';

export const WHO_AM_I = 'query LineamentWhoAmI { me { corpUser { urn username } } }';

export const CONTRACT_OF =
  'query LineamentContractOf($urn: String!) { dataset(urn: $urn) { contract { urn } } }';

/** Operations come newest first. Several are asked for, to get past those that changed only the schema. */
export const DATASET_DETAILS = `query LineamentDatasetDetails($urns: [String!]!) {
  entities(urns: $urns) {
    urn
    ... on Dataset {
      operations(limit: 10) { timestampMillis lastUpdatedTimestamp operationType customOperationType }
    }
  }
}`;

/** Every GraphQL operation that Lineament sends. The conformance suite validates each against DataHub's schemas. */
export const OPERATIONS: Record<string, string> = {
  whoAmI: WHO_AM_I,
  contractOf: CONTRACT_OF,
  datasetDetails: DATASET_DETAILS,
  ...Object.fromEntries(Object.entries(MUTATIONS).map(([name, [document]]) => [name, document])),
};
