import { expect, test } from 'vitest';
import { table } from './records';
import { brief, catalogWithSql, lineageOf, sqlJob, view } from './sql';

const TABLES = {
  t: 'id, a, b',
  u: 'id, c, d',
  n: 'id, s, s.x, s.y, items, items.sku, tags',
  k: 'id, day, month, level, user, key, value, date, first, name, größe, price£',
  f: 'id, g.p, g.q',
};

/** The SQL is the view `v`, or a job that may write the tables `v` and `w`. */
function catalogOf(platform, holder, sql, hasSchemas = true) {
  const named = (name) => `${platform}:db.s.${name}`;
  const sources = Object.entries(TABLES).map(([name, columns]) =>
    table(named(name), hasSchemas ? columns : null),
  );
  if (holder === 'view') return catalogWithSql([...sources, view(named('v'), null, sql)]);
  const targets = ['v', 'w'].map((name) => table(named(name), 'id, x, y'));
  return catalogWithSql([...sources, ...targets, ...sqlJob(sql, { outputs: [named('v')] })]);
}

/** `v`'s lineage, then `w`'s if it has any, then the columns of either that the job itself needs. */
function describeJob(catalog) {
  const own = catalog.edges.filter(({ to }) => to.kind === 'job').map(({ from }) => brief(from));
  const other = lineageOf(catalog, 'w');
  return [
    lineageOf(catalog),
    other !== 'id; x; y' && `w: ${other}`,
    own.length > 0 && `job: ${own.sort().join(', ')}`,
  ]
    .filter(Boolean)
    .join(' / ');
}

/** Each case is the SQL and its lineage, in the form of `lineageOf`. A blind spot's is its holder, its SQL and its reason. */
export function testDialect(platform, { views = [], jobs = [], blindSpots = [] }) {
  const understands = (holder, describe) => (sql, expected) => {
    const catalog = catalogOf(platform, holder, sql);
    expect([describe(catalog), catalog.unparsed.map(({ reason }) => reason), catalog.dangling]).toEqual([
      expected,
      [],
      [],
    ]);
    // With no schemas any word could be a column, so this shows a keyword that is not known for one.
    const reasons = catalogOf(platform, holder, sql, false).unparsed.map(({ reason }) => reason);
    expect(reasons.filter((reason) => reason.includes('not understood'))).toEqual([]);
  };
  test.each(views)('a view: %s', understands('view', lineageOf));
  test.each(jobs)('a job: %s', understands('job', describeJob));
  test.each(blindSpots)('a blind spot in a %s: %s', (holder, sql, reason) => {
    expect(catalogOf(platform, holder, sql).unparsed[0].reason).toContain(reason);
  });
}
