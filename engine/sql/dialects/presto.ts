import { decomposeAccents } from './accents';
import { defineDialect } from './generic';

export const PRESTO = defineDialect({
  grammar: 'presto',
  platforms: ['presto'],
  names: {
    aliases: 'nowhere',
    pseudoColumns: ['$path', '$bucket', '$partition', '$file_size', '$file_modified_time'],
  },
  types: { secondDigits: 3 },
  writing: {
    withoutAccents: decomposeAccents,
    // A quotient of decimals has no more digits than they have, so 19999 / 10000.0 is 2.0.
    divisor: (whole) => `${whole}E0`,
  },
});
