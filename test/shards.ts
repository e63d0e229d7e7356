import { table } from './records';

const DAY = 86_400_000;

/** `events_20260101` for 0, and so on. */
export const shardName = (day, pattern = 'dw.raw.events_YYYYMMDD') => {
  const [year, month, date] = new Date(Date.UTC(2026, 0, 1) + day * DAY).toISOString().split(/[-T]/);
  return pattern.replace('YYYY', year).replace('MM', month).replace('DD', date);
};

export const days = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

/** Unowned shards with unlabelled personal data, beside a table that has an owner. */
export const shards = (from, to, columns = 'id, email', pattern = undefined) => [
  table('dw.core.rates', 'rate:number', { owners: ['ana'] }),
  ...days(from, to).map((day) => table(shardName(day, pattern), columns)),
];
