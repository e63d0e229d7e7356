import type { Random } from '@/bench/random';
import type { Column, Table } from './estate';
import type { Industry } from './industries';

const WAREHOUSES = ['snowflake', 'bigquery', 'redshift', 'databricks', 'postgres'];
const SOURCES = ['postgres', 'mysql', 'kafka', 's3', 'mssql'];
/** How teams name a source, a table that is made from it, and one at the end of a pipeline. */
const STYLES = [
  { source: 'raw_', model: 'stg_', mart: 'fct_' },
  { source: 'src_', model: 'int_', mart: 'mart_' },
  { source: '', model: 'clean_', mart: 'rpt_' },
  { source: 'app_', model: '', mart: '' },
];
const IDENTIFIERS = ['email', 'phone_number', 'full_name', 'home_address', 'mobile_phone', 'email_address'];
const TIERS = [['Tier1'], ['Tier2'], ['Tier3'], [], [], []];
const QUERIES = [0, 0, 0, 4, 30, 250, 2000, 15_000];

type Layer = keyof (typeof STYLES)[number];

/** The choices that one scenario's tables share. */
export class Setting {
  readonly person: string;
  readonly event: string;
  readonly amount: Column;
  private readonly style: Record<Layer, string>;
  private readonly platforms: { source: string; warehouse: string };
  private readonly tags: string[];

  constructor(
    readonly industry: Industry,
    readonly random: Random,
  ) {
    this.person = random.pick(industry.people);
    this.event = random.pick(industry.events);
    this.amount = { name: random.pick(industry.amounts), type: 'numeric' };
    this.style = random.pick(STYLES);
    this.platforms = { source: random.pick(SOURCES), warehouse: random.pick(WAREHOUSES) };
    this.tags = random.pick(TIERS);
  }

  get key(): Column {
    return { name: `${this.person}_id`, type: 'varchar' };
  }

  table(layer: Layer, name: string, columns: Column[], more: Partial<Table> = {}): Table {
    const { source, warehouse } = this.platforms;
    const queries = Math.round((this.random.pick(QUERIES) * (50 + this.random.below(100))) / 100);
    return {
      ...{ name: this.style[layer] + name, columns, queries, tags: this.tags },
      platform: layer === 'source' ? source : warehouse,
      ...more,
    };
  }

  /** A source with a row for each event, and no personal data. */
  events(more: Partial<Table> = {}): Table {
    const details = [`${this.event}_no`, ...this.industry.details].map(text);
    return this.table('source', `${this.event}s`, [this.amount, ...details], more);
  }

  /** A source with a row for each person. */
  people(columns: Column[], more: Partial<Table> = {}): Table {
    return this.table('source', `${this.person}s`, [this.key, ...columns], more);
  }

  /** One to three personal columns. The first is a high-risk one about half of the time. */
  personalColumns(): [Column, ...Column[]] {
    const { random, industry } = this;
    const first = random.pick(random.chance(45) ? industry.secrets : IDENTIFIERS);
    const others = random.sample(IDENTIFIERS, random.pick([0, 0, 1, 2])).filter((name) => name !== first);
    return [text(first), ...others.map(text)];
  }
}

export const text = (name: string): Column => ({ name, type: 'varchar' });
