import { gather, isPresent, memoize, unique, uniqueBy } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { lowered, type Severity, weightOf } from '@/engine/base/severity';
import { pathTo } from '@/engine/catalog/graph/walk';
import type { Catalog, Column } from '@/engine/catalog/types';
import type { Detector, Draft } from '@/engine/findings/detector';
import { printTerm } from '@/engine/sql/print';
import { FIRM_UP, inputNames, isGuess, nameOfColumn, quote, severityOf, showArrivals } from './arrival';
import { type Doubted, doubtsAboutInputs, gapsOf, ML_ASPECTS } from './doubts';
import { createLabelFinder, createLabelMarks, rootOf } from './labels';
import { lagIn } from './lag';
import { LabelSpread, type Leak, rewritesThatLeak } from './leaks';
import { hasMlAssets, type Model, modelsOf } from './models';
import { blindReadersOf } from './spread';

const WARNING = {
  name: 'Target leakage',
  definition: 'An input of this model is computed from the label that it predicts.',
};

const BASES = {
  policy: 'The policy declares it as the label.',
  property: "The model's own property names it as the label.",
  term: 'It is marked as a label, upstream of the model.',
};

export const targetLeakage: Detector = {
  name: 'target-leakage',
  title: 'Target leakage',
  description: "A model's input is computed from its label.",
  reliesOn: ML_ASPECTS,
  appliesTo: hasMlAssets,

  run({ catalog, baseline, policy, exceptions, canJudge, carry }) {
    const models = modelsOf(catalog).filter(({ asset }) => canJudge(asset));
    const labelOf = createLabelFinder(catalog, policy.ml);
    const isMarked = createLabelMarks(policy.ml);
    const spreadOf = memoize((label: Column) => new LabelSpread(catalog, label));
    const judge = carry(
      'leaks',
      'upstream',
      (_, model: Model, label: Column, basis: string, _blindReaders: string) => {
        // A feature store may list the label among a model's features, and mark it.
        const inputs = model.inputs.filter(
          (input) =>
            !exceptions.suppresses(input.asset) && !(input.asset.kind === 'feature' && isMarked(input.asset)),
        );
        const spread = spreadOf(label);
        const { leaks, isUntraced } = spread.leaksInto(model, inputs);
        const [worst, ...others] = leaks
          .filter(({ column }) => !exceptions.suppresses(column))
          .sort((a, b) => weightOf(severityOfLeak(b)) - weightOf(severityOfLeak(a)));
        return {
          draft: worst && draftOf(catalog, spread, basis, [worst, ...others]),
          hops: gather(leaks, (leak) => leak.route()).map(({ from, to }) => ({ from, to })),
          isUntraced,
        };
      },
    );
    const drafts: Draft[] = [];
    const doubts: Doubted[] = [];

    for (const model of models) {
      const { asset } = model;
      const labelling = labelOf(model);
      if ('doubt' in labelling) {
        doubts.push({ asset, doubt: labelling.doubt });
        continue;
      }
      doubts.push(...doubtsAboutInputs(model));
      if (labelling.isUnlinked) doubts.push({ asset, doubt: 'unlinked-label' });
      const labels = [labelling, labelling.rival]
        .filter(isPresent)
        .flatMap(({ basis, columns }) => columns.map((label) => ({ basis, label })));
      for (const { basis, label } of uniqueBy(labels, (one) => rootOf(catalog, one.label))) {
        const { draft, hops, isUntraced } = judge(asset, model, label, BASES[basis], blindReadersOf(catalog));
        const explains = draft && baseline ? rewritesThatLeak(hops, baseline) : [];
        if (draft) drafts.push({ ...draft, explains, fix: () => ({ warning: WARNING }) });
        if (isUntraced) doubts.push({ asset, doubt: 'untraced' });
      }
    }
    return { drafts, gaps: gapsOf(doubts) };
  },
};

function severityOfLeak(leak: Leak): Severity {
  const facts = { isGuess: isGuess(leak), isDeployed: leak.model.deployments.length > 0 };
  if (!leak.isLagged) return severityOf('critical', facts);
  return facts.isGuess ? lowered(severityOf('medium', facts)) : severityOf('medium', facts);
}

function draftOf(
  catalog: Catalog,
  { label, originals }: LabelSpread,
  basis: string,
  leaks: [Leak, ...Leak[]],
): Draft {
  const [worst] = leaks;
  const { asset, deployments } = worst.model;
  const root = rootOf(catalog, label);
  const shown = showArrivals(catalog, leaks);
  const route = worst.route();
  const start = route[0]?.from ?? worst.column;
  const lag = worst.isLagged ? route.map((flow) => lagIn(catalog, flow)).find(Boolean) : null;
  const alike = leaks.filter((leak) => isGuess(leak) === isGuess(worst) && leak.isLagged === worst.isLagged);
  const names = isGuess(worst) ? unique(alike.map(({ column }) => nameOfColumn(column))) : inputNames(alike);
  const source = `${start === label ? '' : `${nameOfColumn(start)}, the original of `}its label ${nameOfColumn(label)}`;
  const verb = route.some(({ condition }) => condition)
    ? 'filtered on '
    : route.length > 0
      ? 'computed from '
      : isGuess(worst) && start === label
        ? ''
        : 'the same as ';

  return {
    cause: [asset, root.asset, root.name.toLowerCase()],
    severity: severityOfLeak(worst),
    title: `${asset.name} ${isGuess(worst) ? 'may learn' : 'learns'} from ${worst.isLagged ? 'past values of ' : ''}its own label, ${label.name}`,
    summary: [
      `${asset.name} ${isGuess(worst) ? 'reads the table of' : 'reads'} ${listOf(names)}, which ${names.length === 1 ? 'is' : 'are'} ${verb}${source}.`,
      lag
        ? `The label is lagged in time, by ${quote(printTerm(lag))}, so the severity is lower: it leaks only if that outcome is not yet known at the time of a prediction.`
        : !isGuess(worst) && 'So it scores better in training than it can in use.',
      isGuess(worst) && 'Nothing says which columns of that table the model uses.',
      alike.length < leaks.length && 'Other inputs depend on the label less certainly.',
      deployments.length === 0 && 'The model is not deployed.',
    ]
      .filter(Boolean)
      .join(' '),
    remedy: isGuess(worst)
      ? FIRM_UP
      : 'Compute the input only from what is known before the outcome, or take it out of the model. Then train it again.',
    asset,
    columns: [],
    extent: inputNames(leaks),
    affected: shown.affected,
    proof: [...shown.proof, ...(start === label ? [] : [pathTo(originals, start).reverse()])],
    evidence: [
      { at: label, text: start === label ? basis : `${basis} It is a copy of ${nameOfColumn(start)}.` },
      ...shown.evidence,
    ],
  };
}
