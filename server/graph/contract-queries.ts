export const contractQueries = {};
