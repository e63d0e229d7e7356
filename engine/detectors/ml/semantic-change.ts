import { groupBy, unique } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { type Severity, weightOf } from '@/engine/base/severity';
import { ownColumnAt } from '@/engine/catalog/column-lookup';
import type { Catalog, Column } from '@/engine/catalog/types';
import type { Detector, DetectorContext, Draft } from '@/engine/findings/detector';
import { type Arrival, FIRM_UP, isGuess, nameOfColumn, severityOf, showArrivals } from './arrival';
import { comparisonsOf, evidenceOf, extentOf, headlineOf, sentenceOf } from './describe-shift';
import { type Doubted, doubtsAboutInputs, gapsOf, ML_ASPECTS } from './doubts';
import { History } from './history';
import { hasMlAssets, type Model, modelsOf } from './models';
import { canBeCompared, recallStates } from './previous-state';
import { asExplained, atTheRoots, type Change, findShifts, type Shift } from './shifts';
import { Spread } from './spread';

const WARNING = {
  name: 'Semantic change',
  definition: 'A column beneath a model no longer means what it did when the model was trained.',
};

export const semanticChange: Detector = {
  name: 'semantic-change',
  title: 'Semantic change',
  description:
    'A column upstream of a model changed its unit, currency, type, expression or term since the baseline.',
  reliesOn: ML_ASPECTS,
  appliesTo: hasMlAssets,

  run(context) {
    const { catalog, baseline, earlier, canJudge, isExplained, carry, isAsInBaseline } = context;
    const models = modelsOf(catalog).filter(({ asset }) => canJudge(asset));
    const history = baseline && new History(catalog, baseline);
    // Where the baseline is the same as the catalog, the catalog alone decides.
    const doubtsAsEver = carry('doubts', 'upstream', (_, model: Model) => doubtsAbout(model, history));
    const gaps = gapsOf([
      ...models.flatMap((model) =>
        isAsInBaseline(model.asset) ? doubtsAsEver(model.asset, model) : doubtsAbout(model, history),
      ),
      ...doubtsAboutEarlier(context),
    ]);
    if (!history && earlier.length === 0) return { drafts: [], gaps };

    const inputs = unique(
      unique(models.flatMap((model) => model.inputs.map(({ columns }) => columns))).flat(),
    );
    const shifts = findShifts(context, history, inputs);
    const roots = atTheRoots(catalog, shifts).flatMap((shift) => {
      const { column, restored } = shift;
      const changes = shift.changes.filter(
        (change) => !restored.includes(change) && !isExplained(asExplained(column, change)),
      );
      return changes.length > 0 && canJudge(column.asset) ? { ...shift, changes } : [];
    });
    const drafts = [...groupBy(roots, familyOf).values()].flatMap((family) =>
      draftOf(catalog, family, models, shifts),
    );
    return { drafts, gaps };
  },
};

function doubtsAbout(model: Model, history: History | null): Doubted[] {
  const { asset, inputs } = model;
  if (!history) return [{ asset, doubt: 'no-baseline' }];
  const columns = unique(inputs.map((input) => input.columns)).flat();
  const isNew = (column: Column): boolean => !history.formerOf(column);
  return [
    ...doubtsAboutInputs(model),
    ...(columns.some(isNew) ? [{ asset, doubt: 'new-inputs' } as const] : []),
    ...(columns.some((column) => !isNew(column) && history.isUntold(column))
      ? [{ asset, doubt: 'unknown-history' } as const]
      : []),
  ];
}

/** A change is not undone by the catalog's falling silent about its column. */
function doubtsAboutEarlier({ catalog, earlier }: DetectorContext): Doubted[] {
  return earlier.flatMap(({ asset: urn, columns, memory }): Doubted[] => {
    const asset = catalog.byUrn.get(urn);
    const own = recallStates(memory).filter((state) => state.asset === urn && columns.includes(state.name));
    const isLost = own.some((state) => !canBeCompared(state, ownColumnAt(catalog, urn, state.name)));
    return asset?.presence === 'live' && isLost ? [{ asset, doubt: 'lost-meaning' }] : [];
  });
}

/** One new filter changes every column of its table, and is one finding. */
function familyOf({ column, changes }: Shift): string {
  return changesRows(changes) ? `${column.asset.id} rows` : `${column.id}`;
}

function changesRows(changes: readonly Change[]): boolean {
  return changes.every((change) => change.kind === 'expression' && change.isOfRows);
}

function severityAt(arrival: Arrival): Severity {
  return severityOf('high', { isGuess: isGuess(arrival), isDeployed: arrival.model.deployments.length > 0 });
}

function draftOf(
  catalog: Catalog,
  family: readonly Shift[],
  models: readonly Model[],
  shifts: readonly Shift[],
): Draft[] {
  const spread = new Spread(
    catalog,
    family.map(({ column }) => column),
  );
  const arrivals = models
    .flatMap((model) =>
      model.inputs.flatMap((input) =>
        spread
          .within(input)
          .map((column): Arrival => ({ model, input, column, route: () => spread.routeTo(column) })),
      ),
    )
    .sort((a, b) => weightOf(severityAt(b)) - weightOf(severityAt(a)));
  const [[worst], [root]] = [arrivals, family];
  if (!worst || !root) return [];
  const { column, changes } = root;
  const isOfRows = changesRows(changes);
  const subject = family.length > 1 ? column.asset.name : nameOfColumn(column);
  const reached = unique(arrivals.map(({ model }) => model));
  const shown = showArrivals(catalog, arrivals);

  return [
    {
      cause: isOfRows ? [column.asset, '', 'rows'] : [column.asset, column.name.toLowerCase()],
      severity: severityAt(worst),
      title: `${subject} ${changes.map(headlineOf)[0]}`,
      summary: [
        ...changes.map((change) => `${subject} ${sentenceOf(change)}`),
        `It ${isGuess(worst) ? 'may feed' : 'feeds'} ${listOf(reached.map(({ asset }) => asset.name))}, which may have been trained on the old values.`,
        isGuess(worst) &&
          'The model reads the whole table, and its lineage does not say which columns it uses.',
        reached.every(({ deployments }) => deployments.length === 0) && 'Nothing is deployed yet.',
      ]
        .filter(Boolean)
        .join(' '),
      remedy: `Undo the change, or correct for it upstream of the model. If the change is intended, retrain the model, then dismiss this finding to accept it.${isGuess(worst) ? ` ${FIRM_UP}` : ''}`,
      asset: column.asset,
      columns: family.map((shift) => shift.column.name),
      extent: unique(
        family.flatMap((shift) => shift.changes.map((change) => extentOf(shift.column, change))),
      ),
      affected: unique([...family.map((shift) => shift.column), ...shown.affected]),
      proof: shown.proof,
      evidence: [...family.flatMap((shift) => evidenceOf(shift)), ...shown.evidence],
      ...comparisonsOf(family),
      memory: shifts.filter((shift) => spread.has(shift.column)).map(({ former }) => former),
      fix: () => ({ warning: WARNING, alsoMarks: reached.map(({ asset }) => asset) }),
    },
  ];
}
