export const assistantQueries = {};
