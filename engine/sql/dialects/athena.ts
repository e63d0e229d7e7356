import { defineDialect } from './generic';
import { PRESTO } from './presto';

export const ATHENA = defineDialect(
  {
    grammar: 'athena',
    platforms: ['athena', 'glue'],
    writing: {
      nameParts: 2,
      ddlNameParts: 2,
      addColumn: (column, type) => `ADD COLUMNS (${column} ${type})`,
    },
  },
  PRESTO,
);
