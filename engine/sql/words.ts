import { wordSet } from '@/engine/base/words';

const DATE_UNITS = wordSet(`
  year isoyear quarter month week isoweek day dayofweek dayofyear dayofmonth weekday weekofyear iso_week hour minute second
  millisecond microsecond nanosecond epoch epoch_second epoch_millisecond decade century
  y yy yyyy yr q qq qtr m mm mon w wk ww d dd dw dow dy doy h hh hr mi min n s ss sec ms us mcs ns`);

export const isDateUnit = (word: string): boolean =>
  DATE_UNITS.has(word) || DATE_UNITS.has(word.replace(/s$/, ''));

/** Functions that take a unit as a bare word. */
export const DATE_FUNCTION =
  /^((date|time|timestamp|datetime)_?(add|diff|diff_big|trunc|part|name|bucket)|pgdate_part|extract|trunc|last_day)$/;

export const TYPE_NAMES = wordSet(`
  bigint binary bit bool boolean char date datetime datetime2 decimal float int integer money nchar numeric nvarchar
  real signed smallint text time timestamp timestamptz tinyint unsigned varchar`);
