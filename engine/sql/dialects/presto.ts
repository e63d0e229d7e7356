import { defineDialect } from './generic';

export const PRESTO = defineDialect({
  grammar: 'presto',
  platforms: ['presto'],
  names: {
    aliases: 'nowhere',
    pseudoColumns: ['$path', '$bucket', '$partition', '$file_size', '$file_modified_time'],
  },
  types: { secondDigits: 3 },
});
