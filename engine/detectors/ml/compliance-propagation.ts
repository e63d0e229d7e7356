import { memoize, unique, uniqueBy } from '@/engine/base/collections';
import { listOf } from '@/engine/base/prose';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Label } from '@/engine/catalog/types';
import type { Detector, Draft } from '@/engine/findings/detector';
import type { Fix, LabelChoice } from '@/engine/findings/fix';
import type { Roster } from '@/engine/findings/roster';
import { personalLabel } from '@/engine/writeback/proposals/personal-label';
import { distinctPaths, FIRM_UP, isGuess, nameOfColumn, severityOf, showArrivals } from './arrival';
import { type Doubted, doubtsAboutInputs, gapsOf, ML_ASPECTS } from './doubts';
import { hasMlAssets, type Input, type Model, modelsOf, nameOfInput } from './models';
import { type Exposure, Restrictions } from './restricted';
import { blindReadersOf } from './spread';

const WARNING = {
  name: 'Restricted inputs',
  definition: 'This model reads restricted data, and does not carry its label.',
};

/** An input that has the label itself, where no column behind it shows why. */
interface LabelledInput {
  input: Input;
  restriction: string;
  label: Label;
  bearer: Asset;
}

export const compliancePropagation: Detector = {
  name: 'compliance-propagation',
  title: 'Compliance propagation',
  description: 'Restricted data reaches a deployed model that does not carry its label.',
  reliesOn: [...ML_ASPECTS, 'globalTags', 'glossaryTerms'],
  appliesTo: hasMlAssets,

  run({ catalog, policy, exceptions, canJudge, carry }) {
    const models = modelsOf(catalog).filter(
      ({ asset, deployments }) => deployments.length > 0 && canJudge(asset),
    );
    if (models.length === 0) return { drafts: [], gaps: [] };
    const restrictions = new Restrictions(catalog, policy, exceptions);
    const doubts: Doubted[] = models.flatMap(doubtsAboutInputs);
    const generalLabel = memoize((roster: Roster) => personalLabel(catalog, roster, policy.pii));

    const judge = carry(
      'exposures',
      'upstream',
      (_, model: Model, kinds: string[], _blindReaders: string) => {
        const inputs = model.inputs.filter(({ asset }) => !exceptions.suppresses(asset));
        const { exposures, isUntraced } = restrictions.reaching(model, inputs, kinds);
        const labelled = labelledInputs(model, inputs, exposures, restrictions);
        const isExposed = exposures.length + labelled.length > 0;
        return {
          isUntraced,
          exposed: isExposed ? describeExposures(catalog, model, exposures, labelled) : null,
        };
      },
    );

    const drafts = models.flatMap((model): Draft[] => {
      const { asset } = model;
      const { isUntraced, exposed } = judge(asset, model, restrictions.kinds, blindReadersOf(catalog));
      if (isUntraced) doubts.push({ asset, doubt: 'untraced' });
      if (!exposed) return [];
      const fix = (roster: Roster): Fix => {
        // A column may be an Email Address, but a model is only PII.
        const labels = exposed.missing.map(({ restriction, urn, name }) =>
          restriction === 'PII' ? generalLabel(roster) : { urn, name },
        );
        return { warning: WARNING, catalog: { kind: 'label-asset', assets: [asset], labels } };
      };
      return [{ ...exposed.draft, fix }];
    });
    return { drafts, gaps: gapsOf(doubts) };
  },
};

function labelledInputs(
  model: Model,
  inputs: readonly Input[],
  exposures: readonly Exposure[],
  restrictions: Restrictions,
): LabelledInput[] {
  const carried = restrictions.on(model.asset);
  const shown = new Set(
    exposures.filter(isFirm).map(({ input, restriction }) => `${input.asset.id} ${restriction}`),
  );
  return inputs.flatMap((input) =>
    [
      ...(input.asset.kind === 'feature' ? [input.asset] : []),
      ...(input.columns.length === 0 ? input.datasets : []),
    ].flatMap((bearer) =>
      restrictions.on(bearer).flatMap((restriction) => {
        const label = restrictions.labelFor(bearer, restriction);
        const isNew = !carried.includes(restriction) && !shown.has(`${input.asset.id} ${restriction}`);
        return label && isNew ? { input, restriction, label, bearer } : [];
      }),
    ),
  );
}

/** It rests on no whole dataset, at either end. */
function isFirm(found: Exposure | LabelledInput): boolean {
  return isColumn(found.bearer) ? !isGuess(found) : found.bearer.kind === 'feature';
}

/** The draft, and the label that the model lacks for each kind of data. */
function describeExposures(
  catalog: Catalog,
  model: Model,
  exposures: Exposure[],
  labelled: LabelledInput[],
): { draft: Draft; missing: (LabelChoice & { restriction: string })[] } {
  const { asset, deployments } = model;
  const all = [...exposures, ...labelled];
  const isSure = all.some(isFirm);
  const told = isSure ? all.filter(isFirm) : all;
  const kinds = listOf(unique(told.map(({ restriction }) => restriction)));
  const shown = showArrivals(
    catalog,
    exposures.toSorted((a, b) => Number(isFirm(b)) - Number(isFirm(a))),
  );
  const originOf = (found: Exposure | LabelledInput) =>
    ('route' in found && isColumn(found.bearer) && found.route()[0]?.from) || found.bearer;
  const origins = uniqueBy(
    told.map((found) => ({ ...found, at: originOf(found) })),
    ({ at }) => at,
  );
  const features = unique(
    told.flatMap(({ input }) => (input.asset.kind === 'feature' ? nameOfInput(input.asset) : [])),
  );
  const labels = uniqueBy(told, ({ restriction }) => restriction);

  const draft: Draft = {
    cause: [asset],
    severity: severityOf('high', { isGuess: !isSure, isDeployed: true }),
    title: `${kinds} ${isSure ? 'reaches' : 'may reach'} ${asset.name}, which has no such label`,
    summary: [
      `${kinds} from ${listOf(origins.map(({ at }) => (isColumn(at) ? nameOfColumn(at) : nameOfInput(at))))}`,
      `${isSure ? 'reaches' : 'may reach'} ${asset.name} through ${features.length > 0 ? listOf(features) : 'its training data'}.`,
      `The model is deployed as ${listOf(deployments.map(({ name }) => name))}, and does not carry the label.`,
      ...(isSure
        ? []
        : ['This is uncertain, because the label or the lineage names a table and no columns.']),
    ].join(' '),
    remedy: isSure
      ? 'Label the model, so that the rules for such data cover it. If it should not read that data, take the input out and train it again.'
      : `Label the model if it does read that data. ${FIRM_UP} If the label is only on a table, add it to the columns that hold the data.`,
    asset,
    columns: [],
    extent: unique(all.map(({ restriction, input }) => `${restriction} in ${nameOfInput(input.asset)}`)),
    affected: unique([...all.map(({ input }) => input.asset), asset, ...deployments]),
    proof: distinctPaths([
      ...shown.proof,
      ...labelled.map(({ bearer, input }) => unique([bearer, ...input.onward, ...deployments.slice(0, 1)])),
    ]),
    evidence: [
      ...origins.map(({ at, restriction }) => ({ at, text: `It is labelled as ${restriction}.` })),
      ...shown.evidence,
      { at: asset, text: `It has no tag or term for ${kinds}.` },
    ],
  };
  return {
    draft,
    missing: labels.map(({ restriction, label: { urn, name } }) => ({ restriction, urn, name })),
  };
}
