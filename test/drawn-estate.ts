// An estate that is drawn from a seed, and on which every detector fires. Each edit makes one of its choices anew.

import { digestOf } from '@/engine/base/digest';
import { DAY } from '@/engine/base/duration';
import { parsePolicy } from '@/engine/policy/policy';
import { schemaAssertion } from './contracts';
import {
  changedAt,
  chart,
  dashboard,
  feature,
  job,
  model,
  profiled,
  property,
  queriedAt,
  table,
  urn,
} from './records';
import { view } from './sql';

const START = Date.UTC(2026, 6, 1);

const SOURCES = {
  'db.raw.patients': ['email', 'birth_date', 'gender'],
  'db.raw.homes': ['postcode', 'phone'],
  'db.raw.visits': ['diagnosis_code', 'amount', 'churned'],
  'db.raw.jobs': ['job_title', 'attr', 'tenure'],
};
const DERIVED = ['a', 'b', 'c', 'd', 'e', 'f'].map(
  (name, at) => `db.${at < 4 ? 'core' : 'marketing'}.${name}`,
);
const COLUMNS = Object.values(SOURCES).flat();

export class DrawnEstate {
  edits = new Map();
  /** The names of the choices that the last `draw` made. */
  asked = new Set();

  constructor(seed) {
    this.seed = seed;
  }

  /** Moves the `n`th choice on to another of its options, and returns its name. */
  edit(n) {
    const name = [...this.asked][n % this.asked.size];
    this.edits.set(name, (this.edits.get(name) ?? 0) + 1 + (n % 3));
    return name;
  }

  choose(name, options) {
    this.asked.add(name);
    const drawn = Number.parseInt(digestOf(`${this.seed} ${name}`).slice(0, 6), 16);
    return options[(drawn + (this.edits.get(name) ?? 0)) % options.length];
  }

  /** One of the options after an edit, and never before. */
  rarely(name, ...options) {
    this.asked.add(name);
    return [undefined, ...options][(this.edits.get(name) ?? 0) % (options.length + 1)];
  }

  draw() {
    this.asked.clear();
    const schemas = new Map(Object.entries(SOURCES));
    const tables = [
      ...Object.entries(SOURCES).map(([name, columns]) => this.source(name, columns)),
      ...DERIVED.map((name) => this.derived(name, schemas)),
    ];
    const place = (name) => {
      const [source, columns] = this.choose(`${name} table`, [...schemas]);
      return `${source}/${this.choose(`${name} column`, columns)}`;
    };
    const records = [
      ...(this.rarely('order', true) ? tables.reverse() : tables),
      ...['one', 'two'].map((name) =>
        this.rarely(`no chart ${name}`, true) ? [] : chart(name, [place(name)]),
      ),
      dashboard('board', [this.choose('tile', ['one', 'two'])]),
      ...['m', 'n'].flatMap((name) => this.model(name, place)),
      ...['stock', 'stock_copy', 'stock_old'].map((name) =>
        table(
          `db.shop.${name}`,
          this.choose(`${name} columns`, ['sku, bin, lot, batch, weight, size', 'sku, x']),
        ),
      ),
      schemaAssertion('db.raw.homes', { postcode: 'string', phone: 'string' }, 'SUBSET'),
      this.rarely('namesake', table('db.old.patients', 'x')) ?? [],
    ];
    return {
      records: records.flat(),
      policy: this.policy(),
      now: START + this.choose('day', [0, 1, 2, 3]) * DAY,
    };
  }

  source(name, columns) {
    const gone = this.rarely(`${name} loses`, ...columns);
    const key = this.rarely(`${name} key`, 'person_id', 'ref') ?? 'patient_id';
    const profile = profiled({ [columns[0]]: { sampleValues: ['x'] } });
    return this.stored(name, [key, ...columns.filter((one) => one !== gone)], {
      ...this.choose(`${name} promise`, [
        {},
        property('sla', 'Daily'),
        property('retention', '30 days'),
        profile,
      ]),
      ...changedAt(START - DAY / 2),
    });
  }

  /** Joins two earlier tables, or now and then a later one, which may close a cycle. */
  derived(name, schemas) {
    const sides = ['left', 'right'].map((side) => {
      const [source, offered] = this.choose(`${name} ${side}`, [...schemas]);
      const skipped = this.choose(`${name} ${side} skips`, COLUMNS);
      const columns = offered.filter((one) => one !== skipped && !['email', 'phone'].includes(one));
      return { source, columns: this.choose(`${name} ${side} names`, [columns, columns, offered]) };
    });
    sides[1].source = this.rarely(`${name} loop`, DERIVED.at(-1)) ?? sides[1].source;
    const columns = [...new Set(sides.flatMap((side) => side.columns))];
    schemas.set(name, columns.length > 0 ? columns : ['attr']);
    const all = ['patient_id', ...columns];
    const sourcesOf = (column) =>
      sides.filter((side) => column === 'patient_id' || side.columns.includes(column));
    const wrap = this.choose(`${name} function`, ['', '', 'upper', 'md5', 'length']);
    const wrapped = this.choose(`${name} wraps`, all);
    const from = Object.fromEntries(
      all.map((column) => {
        const sources = sourcesOf(column).map(({ source }) => `${source}/${column}`);
        return [
          column,
          `${sources.join(' + ')} as ${wrap && column === wrapped ? `${wrap}(${column})` : 'IDENTITY'}`,
        ];
      }),
    );
    const items = all.map((column) => {
      const read = `t${sides.indexOf(sourcesOf(column)[0])}.${column}`;
      return wrap && column === wrapped ? `${wrap}(${read}) as ${column}` : read;
    });
    const filter = this.choose(`${name} filter`, ['', ` where ${items.at(-1).split(' as ')[0]} > 0`]);
    const sql = `select ${items} from ${sides[0].source} t0 join ${sides[1].source} t1 on t0.patient_id = t1.patient_id${filter}`;
    const reads = sides.map(({ source }) => source);
    const kept = this.choose(`${name} kept`, [{}, property('retention', '1 year')]);
    const dangling = this.rarely(`${name} dangles`, { gone: `${reads[0]}/patient_id` });
    return {
      sql: () => view(name, null, sql),
      declared: () => this.stored(name, all, { ...kept, from }),
      untraced: () => this.stored(name, all, { ...kept, reads, from: dangling }),
      job: () => [
        ...this.stored(name, all, kept),
        ...job('f', name, { inputs: reads, outputs: [name], from }),
      ],
    }[
      this.choose(`${name} lineage`, ['sql', 'sql', 'declared', 'declared', 'declared', 'job', 'untraced'])
    ]();
  }

  stored(name, columns, options) {
    const state = this.rarely(`${name} state`, 'removed', 'gone');
    const marked = this.choose(`${name} marks`, columns);
    const mark = this.choose(`${name} mark`, [
      '',
      ' #PII',
      ' #PII',
      ' #PHI',
      ' #Non-PII',
      ':number',
      ' "In USD"',
    ]);
    const records = table(
      name,
      columns.map((column) => (column === marked ? column + mark : column)),
      {
        ...options,
        ...queriedAt(START, this.choose(`${name} usage`, [1, 1000])),
        owners: this.choose(`${name} owners`, [[], ['ann']]),
        labels: this.choose(`${name} labels`, [[], [], ['Tier1']]),
        description: this.rarely(`${name} description`, 'Contains PII.'),
        removed: state === 'removed',
      },
    );
    return state === 'gone' ? [] : records;
  }

  model(name, place) {
    const sourceOf = (side) => {
      const column = place(`${name} ${side}`);
      return this.choose(`${name} ${side} bridge`, [column, column, column.split('/')[0]]);
    };
    return [
      ...['offline', 'online'].map((side) => feature(`${name}_${side}.x`, [sourceOf(side)])),
      model(name, [`${name}_offline.x`], {
        label: this.choose(`${name} label`, [
          'db.raw.visits/churned',
          'db.raw.visits/amount',
          'db.raw.jobs/attr',
        ]),
        deployed: !this.rarely(`${name} withdrawn`, true),
      }),
    ];
  }

  policy() {
    const detector = this.choose('excepted', [
      'pii-regression',
      'privacy-convergence',
      'compliance-propagation',
    ]);
    const exception = { detector, action: 'suppress', reason: 'For now', until: '2026-07-02' };
    const policy = {
      rules: [
        {
          name: 'No health in marketing',
          data: ['user.health_and_medical'],
          never: [{ name: '*.marketing.*' }],
        },
      ],
      activities: [
        {
          name: 'Care',
          purpose: 'To treat',
          legalBasis: 'contract',
          retention: '1 year',
          places: [{ name: '*.raw.*' }],
        },
      ],
      exceptions: [
        { ...exception, asset: 'patients', column: 'birth_date' },
        { ...exception, asset: urn('db.core.b') },
      ],
      scope: { exclude: this.choose('scope', [[], [], ['*.core.c']]) },
      privacy: this.rarely('families', { ignoredFamilies: ['location'] }),
    };
    return parsePolicy(policy, 'The drawn policy');
  }
}
