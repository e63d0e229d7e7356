export const ROWS_AT_FIRST = 4;

export const ROWS_LATER = 6;

export const WORDS = ['amber', 'birch', 'cedar'];

/** Some names contain others, and some are words that dbt's own YAML and macros use. */
export const COLUMN_NAMES = {
  integer: ['quantity', 'attempts', 'floor_no', 'seats', 'seats_taken', 'priority', 'version', 'batch'],
  'decimal(10,2)': ['price', 'net_price', 'weight', 'fee', 'rate', 'amount'],
  varchar: ['status', 'status_note', 'channel', 'name', 'label', 'region', 'colour', 'grade', 'kind'],
  timestamp: ['updated_at', 'loaded_at', 'seen_at', 'changed_at'],
  boolean: ['is_open', 'is_paid', 'enabled', 'has_notes'],
};

export type Type = keyof typeof COLUMN_NAMES;

export interface Column {
  name: string;
  type: Type;
  /** The upstream column that it is made of. */
  source?: Column;
}

/** Every table has a unique key and a time that rises with it, so any feature can be built on any table. */
export interface Table {
  name: string;
  /** The Jinja expression that refers to it. */
  ref: string;
  key: Column;
  time: Column;
  others: Column[];
  isSeed?: boolean;
  isEphemeral?: boolean;
  hasContract?: boolean;
}

export const columnsOf = ({ key, time, others }: Table): Column[] => [key, time, ...others];

export const copyOf = (source: Column): Column => ({ name: source.name, type: source.type, source });

/** An integer is always one of the first keys, so any integer column can serve as a foreign key. */
export function valueAt(type: Type, row: number): string {
  return {
    integer: `${(row % ROWS_AT_FIRST) + 1}`,
    'decimal(10,2)': `${row * 4}.25`,
    varchar: `${WORDS[row % WORDS.length]}`,
    timestamp: `2025-01-1${row} 08:30:00`,
    boolean: `${row % 2 === 0}`,
  }[type];
}

export const literalAt = (type: Type, row: number): string => `cast('${valueAt(type, row)}' as ${type})`;

/** True of every row, so that an author who removes it changes no value. */
export function conditionOn({ type }: Column, sql: string): string {
  return {
    integer: `${sql} > 0`,
    'decimal(10,2)': `${sql} * 2 >= 0`,
    varchar: `length(${sql}) > 1`,
    timestamp: `year(${sql}) > 2000`,
    boolean: `${sql} is not null`,
  }[type];
}
