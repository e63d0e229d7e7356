import { MUTATIONS } from '@/engine/writeback/change';

export const WHO_AM_I = 'query LineamentWhoAmI { me { corpUser { urn username } } }';

export const CONTRACT_OF =
  'query LineamentContractOf($urn: String!) { dataset(urn: $urn) { contract { urn } } }';

/** Every GraphQL operation that Lineament sends. The conformance suite validates each against DataHub's schemas. */
export const OPERATIONS: Record<string, string> = {
  whoAmI: WHO_AM_I,
  contractOf: CONTRACT_OF,
  ...Object.fromEntries(Object.entries(MUTATIONS).map(([name, [document]]) => [name, document])),
};
