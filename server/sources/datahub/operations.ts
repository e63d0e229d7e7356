/** Every GraphQL operation that Lineament sends. The conformance suite validates each against DataHub's schemas. */
export const OPERATIONS = {
  whoAmI: /* GraphQL */ `
    query LineamentWhoAmI {
      me {
        corpUser {
          urn
          username
        }
      }
    }
  `,
} as const;
