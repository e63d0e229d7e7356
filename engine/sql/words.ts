import { wordSet } from '@/engine/util/words';

export const DATE_PARTS = wordSet(`
  year isoyear quarter month week isoweek day dayofweek dayofyear hour minute second millisecond microsecond`);

export const TYPE_NAMES = wordSet(`
  bigint binary bit bool boolean char date datetime datetime2 decimal float int integer money nchar numeric nvarchar
  real signed smallint text time timestamp timestamptz tinyint unsigned varchar`);
