import { describe, expect, test, vi } from 'vitest';
import { chain, hub, joiningChain, ladder, mergingChain, withoutThreeColumns } from '@/bench/shape-projects';
import { applyArtifacts } from '@/engine/catalog/dbt/apply-artifacts';
import { asWritten } from '@/engine/catalog/dbt/as-written';
import { assetsNearCycles } from '@/engine/catalog/graph/cycles';
import { createPathChecker } from '@/engine/catalog/graph/find-link';
import { Origins } from '@/engine/catalog/graph/origins';
import { pathsThrough, walk } from '@/engine/catalog/graph/walk';
import { placeKey } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import { listAffectedAssets } from '@/engine/change/affected-assets';
import { createAdaptation } from '@/engine/check/adaptation';
import { createLogicReader } from '@/engine/check/logic';
import { Project } from '@/engine/dbt-fix/project';
import { TableIndex } from '@/engine/dbt-fix/table-index';
import { piiRegression } from '@/engine/detectors/pii-regression/pii-regression';
import { proofLines } from '@/engine/findings/proof-lines';
import { rosterOf } from '@/engine/findings/roster';
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { scanReport } from '@/engine/reports/scan-report';
import { proofView } from '@/engine/reports/views/proof-view';
import { createViewContext } from '@/engine/reports/views/view-context';
import { scan } from '@/engine/scan/scan';
import { Derivations } from '@/engine/subject/derivations';
import { Key } from '@/engine/subject/key';
import { planSubject } from '@/engine/subject/plan';
import { proposalOf } from '@/engine/writeback/proposals/proposal';
import { artifactsOf } from './dbt';
import { check } from './pull-request';
import { catalogOf, short, storeOf, table } from './records';
import { catalogOfStore } from './sql';

const nameOf = (place) => short(place).replace(/^dbt:db\.\w+\./, '');
const outline = (path) =>
  path.map((place) => `${place.omittedBefore ? `+${place.omittedBefore} ` : ''}${nameOf(place)}`).join(', ');

function build(project) {
  const store = storeOf([]);
  applyArtifacts(store, artifactsOf(project));
  return { store, catalog: catalogOfStore(store) };
}

function scanOf(project) {
  const { store, catalog } = build(project);
  const result = scan({ catalog, policy: DEFAULT_POLICY, now: 0 });
  return { store, catalog, result, report: scanReport(catalog, result) };
}

/** How many edges and readers some work is handed by the catalog. */
function countLookups(catalog, work) {
  let count = 0;
  const counting = { ...catalog };
  for (const name of ['edgesInto', 'edgesOutOf', 'readersOf', 'sourcesOf'])
    counting[name] = (vertex) => {
      count += 1 + catalog[name](vertex).length;
      return catalog[name](vertex);
    };
  work(counting);
  return count;
}

function countCalls(owner, method, work) {
  const spy = vi.spyOn(owner, method);
  work();
  const { length } = spy.mock.calls;
  spy.mockRestore();
  return length;
}

const growthOf = (make, size, work) => {
  const [small, large] = [size, 3 * size].map((length) => countLookups(build(make(length)).catalog, work));
  return large / small;
};

describe('a check of a long chain', () => {
  const { affected } = check(chain(130), withoutThreeColumns(chain(130)));
  const pathTo = (name) => affected.find((place) => nameOf(place) === `${name}/tax`).path;

  test('gives a path of 100 places whole, and a longer one by its ends', () => {
    expect(pathTo('step_99').map(nameOf)).toEqual(Array.from({ length: 100 }, (_, at) => `step_${at}/tax`));
    expect(outline(pathTo('step_100'))).toBe(
      'step_0/tax, step_1/tax, step_2/tax, +95 step_98/tax, step_99/tax, step_100/tax',
    );
  });

  test('still lists every place, the nearest first', () => {
    expect(affected).toHaveLength(3 * 130);
    expect(listAffectedAssets(affected).map(({ urn }) => nameOf(urn))).toEqual(
      Array.from({ length: 130 }, (_, at) => `step_${at + 1}`),
    );
  });
});

describe('a scan of a long chain', () => {
  const { catalog, result, report } = scanOf(joiningChain(220));
  const context = createViewContext(catalog, DEFAULT_POLICY);
  const isLast = ({ detector, asset }) => detector === 'privacy-convergence' && nameOf(asset) === 'step_220';
  const last = report.findings.find(isLast);

  test('reports only hops that are edges', () => {
    const paths = report.findings.flatMap(({ proof }) => proof);
    expect(paths.filter(([first]) => first.omittedBefore).length).toBeGreaterThan(200);
    expect(paths.filter((path) => !createPathChecker(catalog)(path.map(context.find)))).toEqual([]);
  });

  test('says in text and in the graph how many steps lie between the ends', () => {
    expect(proofLines(last, indexByUrn(report.assets))).toContain(
      'dbt people_0.birth_date → dbt step_0.birth_date → dbt step_1.birth_date → (216 steps not shown) → dbt step_218.birth_date → dbt step_219.birth_date → dbt step_220.birth_date',
    );
    const { links, isWhole } = proofView(context, last.proof);
    const gaps = links.filter(({ kind }) => kind === 'omitted');
    expect(gaps.map(({ from, to, omittedSteps }) => [nameOf(from), omittedSteps, nameOf(to)]).sort()).toEqual(
      [
        ['step_1/birth_date', 216, 'step_218/birth_date'],
        ['step_2/gender', 215, 'step_218/gender'],
      ],
    );
    expect(isWhole).toBe(true);
  });

  test('finds by its asset a finding whose proof only passes through it', () => {
    const middle = catalog.assets.find(({ name }) => name === 'step_110');
    expect(scanReport(catalog, result, middle).findings.some(isLast)).toBe(true);
  });

  test('gives the way to a far table of one person by its ends', () => {
    const start = catalog.columns.find(
      ({ asset, name }) => asset.name === 'people_0' && name === 'customer_id',
    );
    const { via } = planSubject(catalog, DEFAULT_POLICY, start).tables.find(
      ({ asset }) => nameOf(asset) === 'step_220',
    );
    expect(outline(via).replaceAll('/customer_id', '')).toBe(
      'people_0, step_0, step_1, +216 step_218, step_219, step_220',
    );
  });

  test('drops a finding whose proof fails between the ends', () => {
    const run = (input) => {
      const { drafts, gaps } = piiRegression.run(input);
      const cut = (path) => path.filter((_, at) => at !== 110);
      return { gaps, drafts: drafts.map((draft) => ({ ...draft, proof: draft.proof.map(cut) })) };
    };
    const roots = (detector) =>
      scan({ catalog, policy: DEFAULT_POLICY, detectors: [detector] }).findings.map(({ asset }) =>
        nameOf(asset),
      );
    expect(roots(piiRegression)).toContain('people_0');
    expect(roots({ ...piiRegression, run })).not.toContain('people_0');
  });
});

describe('findings that affect the same long chain', () => {
  const { store, catalog, result, report } = scanOf(mergingChain(220));
  const [whole, shortened] = [result, report].map(({ findings }) =>
    findings.filter(({ detector }) => detector === 'pii-regression'),
  );

  test('list each place at least once, and count the rest', () => {
    const listedBy = (findings) => new Set(findings.flatMap(({ affected }) => affected.map(placeKey)));
    expect(listedBy(shortened)).toEqual(listedBy(whole));
    expect(shortened.map(({ affected, affectedOmitted = 0 }) => affected.length + affectedOmitted)).toEqual(
      whole.map(({ affected }) => affected.length),
    );
    expect(shortened.filter(({ affected }) => affected.length > 110).length).toBeLessThan(3);
  });

  test('propose labels for the columns that they list', () => {
    const finding = shortened.find(({ affectedOmitted }) => affectedOmitted);
    const { summarize } = createViewContext(catalog, DEFAULT_POLICY);
    const { fix } = proposalOf(finding, result.fixes.get(finding.id)(rosterOf(store)), catalog, summarize);
    expect(fix.groups.flatMap(({ unlabelled }) => unlabelled.map(nameOf)).sort()).toEqual(
      finding.affected.map(nameOf).sort(),
    );
  });
});

describe('three times the size takes three times the work', () => {
  test('to ask of each reader of a hub whether it is adapted', () => {
    const work = (own) => {
      const same = (asset) => asset;
      const columnIn = (asset, name) => asset.columns.find((column) => column.name === name);
      const pairing = { head: { own }, base: { own }, ownOf: same, headOf: same, columnIn };
      const source = columnIn(
        own.assets.find(({ name }) => name === 'step_0'),
        'tax',
      );
      const adaptation = createAdaptation(pairing, [])({ kind: 'expression' });
      for (const { to } of own.edgesOutOf(source))
        expect(adaptation({ at: to, from: { at: source }, effect: 'silent-break' })).toBe('unchanged');
    };
    expect(growthOf(hub, 20, work)).toBeLessThan(3.3);
  });

  test('to read the logic of a chain', () => {
    const work = (catalog) => catalog.columns.map(createLogicReader(catalog, (_, name) => name).ofColumn);
    expect(growthOf(chain, 20, work)).toBeLessThan(3.3);
  });

  test('to look up the lineage that findings along a chain share', () => {
    expect(growthOf(joiningChain, 20, (catalog) => scan({ catalog, policy: DEFAULT_POLICY }))).toBeLessThan(
      3.3,
    );
  });

  test("to trace the way to each table of one person's", () => {
    const [small, large] = [20, 60].map((steps) => {
      const { catalog } = build(joiningChain(steps));
      const [start] = catalog.assets.find(({ name }) => name === 'people_0').columns;
      return countCalls(Derivations.prototype, 'of', () => planSubject(catalog, DEFAULT_POLICY, start));
    });
    expect(large / small).toBeLessThan(3.3);
  });

  test('to scan a ladder', () => {
    expect(growthOf(ladder, 60, (catalog) => scan({ catalog, policy: DEFAULT_POLICY }))).toBeLessThan(3.3);
  });
});

describe('a wide table', () => {
  const wide = (width, name) => {
    const columns = ['customer_id', ...Array.from({ length: width }, (_, at) => `${name}_${at}`)].join(', ');
    const models = { a: `select ${columns} from {customers}`, b: 'select * from {a}' };
    return build({ sources: { customers: columns.replace(/_\d+/g, '$&:VARCHAR') }, models }).catalog;
  };

  test('is searched for struct fields without comparing each column with every other', () => {
    const catalog = wide(200, 'answer');
    expect(countCalls(String.prototype, 'startsWith', () => asWritten(catalog))).toBeLessThan(200 ** 2);
  });

  test("is searched for a person's rows without trying each column against each pair of keys", () => {
    const catalog = wide(40, 'email');
    const start = catalog.assets.find(({ name }) => name === 'customers').columns[0];
    const work = () => expect(planSubject(catalog, DEFAULT_POLICY, start).keys).toHaveLength(41);
    expect(countCalls(Key.prototype, 'isHeldBy', work)).toBeLessThan(5 * 40 ** 2);
  });
});

test('the origins of a long chain are found in one pass, from whichever end they are asked', () => {
  let steps = 0;
  const origins = new Origins((at) => {
    steps++;
    return at > 1 ? [at - 1] : [];
  });
  for (let at = 2000; at > 0; at--) expect(origins.of(at)).toEqual([1]);
  expect(steps).toBeLessThanOrEqual(4000);
});

test('the paths up one chain share their steps, and a branch keeps its own', () => {
  let steps = 0;
  // Each step of the chain has a leaf, and the top has two sources.
  const origins = new Origins((at) => {
    steps++;
    if (at < 0) return [-at];
    return at > 3 ? [at - 1] : at === 3 ? [1, 2] : [];
  });
  for (let at = 4; at <= 500; at++) {
    const down = Array.from({ length: at - 2 }, (_, step) => step + 3);
    const fromBoth = (...end) => [1, 2].map((top) => [top, ...down, ...end]);
    expect([origins.pathsTo(-at), origins.pathsTo(at)]).toEqual([fromBoth(-at), fromBoth()]);
  }
  expect(steps).toBeLessThan(15 * 500);
});

test('a long chain with a leaf at each step is not repeated for each leaf', () => {
  const trail = walk([1], (at) => (at > 0 && at <= 2000 ? [-at, at + 1] : []));
  const paths = pathsThrough(trail, [...trail.keys()]);
  expect(new Set(paths.flat()).size).toBe(trail.size);
  expect(paths.flat().length).toBeLessThan(3 * trail.size);
  expect(paths.every((path) => path.every((step, at) => at === 0 || trail.get(step) === path[at - 1]))).toBe(
    true,
  );
});

test('a fix orders a chain of 10,000 models, and tries each only against the table that it names', () => {
  const { manifest } = artifactsOf(chain(10_000));
  // The first in the alphabet is the deepest.
  manifest.nodes['model.shop.a'] = {
    name: 'a',
    resource_type: 'model',
    depends_on: { nodes: ['model.shop.step_10000'] },
  };
  const project = new Project({ name: 'shop', manifest, files: new Map() }, catalogOf([]));
  expect([0, 1, -2, -1].map((at) => project.nodes.at(at).name)).toEqual([
    'orders',
    'step_0',
    'step_10000',
    'a',
  ]);
  const tables = new TableIndex(project);
  for (const node of project.nodes) tables.add(node);
  expect(tables.near(project.byId.get('model.shop.step_10')).map(({ name }) => name)).toEqual(['step_9']);
});

test('cycles are looked for only where there may be one', () => {
  const reading = (name, ...reads) => table(name, 'id', { reads });
  const near = (...records) => [...assetsNearCycles(catalogOf(records))].map(({ name }) => name).sort();
  expect(near(reading('a'), reading('b', 'a'), reading('c', 'a', 'b'))).toEqual([]);
  expect(near(reading('a'), reading('b', 'a', 'd'), reading('c', 'b'), reading('d', 'c'))).toEqual(
    expect.arrayContaining(['b', 'c', 'd']),
  );
});
