export const modelQueries = {};
