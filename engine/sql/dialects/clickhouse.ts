import { defineDialect } from './generic';

export const CLICKHOUSE = defineDialect({
  grammar: 'clickhouse',
  platforms: ['clickhouse'],
  text: {
    nameQuotes: ['`', '"'],
    lineComments: ['--', '#[ !]'],
    hasNestedComments: true,
    hasBackslashEscapes: true,
    misreadForms: ['transformers'],
  },
  names: {
    aliases: 'everywhere',
    groupsByAlias: true,
    pseudoColumns: [
      '_part',
      '_partition_id',
      '_table',
      '_path',
      '_file',
      '_topic',
      '_offset',
      '_partition',
      '_timestamp',
      '_key',
    ],
    searchesTablesByName: true,
    lookupFunctions: /^(dictget|dicthas|dictisin|joinget)/,
  },
  scripts: { createsByName: true, skipsGeneratedColumns: true },
  // Postgres counts bytes in `int8`, and ClickHouse counts bits.
  types: { synonyms: { int8: 'tinyint' } },
  writing: {
    parameter: '{person:String}',
    nameParts: 2,
    ddlNameParts: 2,
    hasStarReplace: true,
    textType: 'STRING',
    character: 'char',
    hasUpdate: false,
    retype: (column, type) => `MODIFY COLUMN ${column} ${type}`,
  },
});
