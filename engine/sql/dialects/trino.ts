import { defineDialect } from './generic';
import { PRESTO } from './presto';

export const TRINO = defineDialect(
  {
    grammar: 'trino',
    platforms: ['trino'],
    writing: {
      retype: (column, type) => `ALTER COLUMN ${column} SET DATA TYPE ${type}`,
      retypes: 'text-and-numbers',
    },
  },
  PRESTO,
);
