// GraphQL's ways in, which other features extend with fields.
import { unauthorized } from './privileges';
import { typeOf } from './store';

export function queries({ store, standIn, user }) {
  function me() {
    if (standIn.deniesGraphql) throw unauthorized();
    return { corpUser: { urn: user, username: user.split(':')[3] } };
  }

  // A contract is found through the graph index, which trails, and may still list one that is soft-deleted.
  function contract(_, { urn }) {
    const found = [...store.entities].find(
      ([own, { dataContractProperties }]) => dataContractProperties?.entity === urn && store.isIndexed(own),
    );
    return found && { urn: found[0] };
  }

  // A URN that was never ingested comes back as a stub.
  const entities = ({ urns }) =>
    urns.map((urn) => ({ urn, __typename: typeOf(urn) === 'dataset' ? 'Dataset' : 'OtherEntity' }));

  return {
    types: `
      scalar Long
      interface Entity { urn: String! }
      type OtherEntity implements Entity { urn: String! }
      type CorpUser { urn: String!, username: String! }
      type AuthenticatedUser { corpUser: CorpUser! }
      type DataContract { urn: String! }
      type Dataset implements Entity { urn: String!, contract: DataContract }
      type Query { me: AuthenticatedUser, dataset(urn: String!): Dataset, entities(urns: [String!]!): [Entity] }`,
    resolvers: { Query: { me, entities, dataset: ({ urn }) => ({ urn }) }, Dataset: { contract } },
  };
}
