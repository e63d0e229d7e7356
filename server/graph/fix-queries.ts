export const fixQueries = {};
