import { defineDialect } from './generic';

export const TERADATA = defineDialect({
  grammar: 'teradata',
  platforms: ['teradata'],
  names: { pseudoColumns: ['user'] },
  types: { doubles: 'float' },
  writing: {
    nameParts: 2,
    ddlNameParts: 2,
    textType: 'VARCHAR(255)',
    monthOf: (column) => `CAST(TRUNC(${column}, 'MM') AS DATE)`,
    addColumn: (column, type) => `ADD ${column} ${type}`,
  },
});
