import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CatalogDelta } from '@/engine/catalog/catalog-delta';
import { isColumn, placeOf } from '@/engine/catalog/place';
import { EACH_CHANGE_AND_BACK, estateOf, PARTS } from '@/test/changing-estate';
import { short } from '@/test/records';
import { createRebuilder } from '@/test/sql';
import { Classifier, createClassifier } from './classify';
import { reclassify } from './reclassify';

const build = createRebuilder();

/** Ids, so that a column or a label left over from an earlier catalog shows. */
function resultsOf(classifier, { columns, edges }) {
  const { classes, holders, peopleTables, aggregates } = classifier.store;
  const described = (found) =>
    found && {
      ...found,
      witness: columns.indexOf(found.witness),
      label: found.witness.labels.indexOf(found.label),
    };
  return {
    tables: [peopleTables, aggregates].map((tables) => [...tables].map(({ urn }) => urn)),
    columns: columns.map((column) => [
      short(placeOf(column)),
      holders[column.id],
      described(classes[column.id]),
      described(classifier.carriedBy(column)),
      classifier.lookupKeysOf(column).map((key) => columns.indexOf(key)),
    ]),
    effects: edges.map((edge) => isColumn(edge.to) && classifier.passages.effectOn(edge, edge.to)),
  };
}

/** Returns the tables that the last state's classifier had to read. */
function play(states) {
  let [former, read] = [undefined, []];
  for (const forms of [{}, ...states]) {
    const { records, policy } = estateOf(forms);
    const catalog = build(records);
    const last = former && { ...former, delta: new CatalogDelta(former.catalog, catalog) };
    const classification = reclassify(catalog, policy, last);
    const classifier = createClassifier(catalog, policy);
    expect(resultsOf(classifier, catalog), JSON.stringify(forms)).toEqual(
      resultsOf(new Classifier({ ...catalog }, policy), catalog),
    );
    const { carried } = classification;
    read = catalog.assets.filter((asset) => asset.kind === 'dataset' && !carried.has(asset));
    former = { catalog, classification };
  }
  return read.map(({ name }) => name);
}

test('classes that are carried over are those of a fresh classifier, after each change', () => {
  play(EACH_CHANGE_AND_BACK);
});

test('and after any sequence of changes', () => {
  const change = fc.tuple(fc.constantFrom(...Object.keys(PARTS)), fc.nat(59));
  fc.assert(
    fc.property(fc.array(change, { minLength: 8 }), (changes) => {
      const forms = {};
      play(changes.map(([name, n]) => ({ ...Object.assign(forms, { [name]: n % PARTS[name].length }) })));
    }),
    { numRuns: 5 * Number(process.env.FUZZ_RUNS ?? 1) },
  );
});

test.each([
  [{}, []],
  [{ load: 1 }, []],
  [{ edge: 1 }, ['export', 'feed']],
  [{ sql: 1 }, ['export', 'totals', 'visits', 'feed']],
  // `titles` is as it was, and so is the source that it names. But that is now read before it.
  [{ sooner: 1 }, ['keys', 'titles']],
  [{ keyHolder: 1 }, ['copy', 'pings', 'zorbs']],
])('after %j only %j are read again', (forms, tables) => {
  expect(play([forms])).toEqual(tables);
});
