import { mention, mentionAll } from '@/engine/catalog/asset-summary';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Severity } from '@/engine/findings/severity';
import { lineageDepthOf } from '@/engine/graph/lineage-coverage';
import { dependentsOf, isConsumer } from '@/engine/graph/reach';
import { pathsThrough } from '@/engine/graph/walk';
import { ColumnReader } from '@/engine/privacy/column-reader';
import { type CopyTree, findCopyTrees } from '@/engine/privacy/copy-trees';
import { affirmationIn } from '@/engine/privacy/description-reader';
import { identifiesAlone, KIND_NOUNS, type PersonalKind } from '@/engine/privacy/vocabulary';
import { createLabelFixer } from '@/engine/proposals/label-fix';
import { groupBy, unique } from '@/engine/util/collections';
import { count, listOf } from '@/engine/util/prose';
import type { Detector, DetectorContext, Draft, Gap } from './detector';

const MOST_HARMFUL: ReadonlySet<PersonalKind | null> = new Set(['government-id', 'payment', 'health']);

export const piiRegression: Detector = {
  name: 'pii-regression',
  title: 'Unlabelled personal data',
  description: 'A column holds personal data and has no label.',
  reliesOn: ['schemaMetadata', 'editableSchemaMetadata', 'upstreamLineage'],

  takesForcedColumns: true,

  run(context) {
    const { catalog, policy, canJudge } = context;
    const reader = new ColumnReader(catalog, policy, context.exceptions);
    const fixOf = createLabelFixer(catalog, policy.pii, reader);
    const trees = findCopyTrees(reader)
      .map((tree) => ({ ...tree, unlabelled: tree.unlabelled.filter(({ asset }) => canJudge(asset)) }))
      .filter(({ unlabelled }) => unlabelled.length > 0);
    const byRoot = (verdict: CopyTree['verdict']): [Asset, CopyTree[]][] => [
      ...groupBy(
        trees.filter((tree) => tree.verdict === verdict),
        ({ root }) => root.asset,
      ),
    ];

    const personal = byRoot('personal');
    const reported = new Set(
      personal.flatMap(([root, own]) => [
        root,
        ...own.flatMap((tree) => tree.unlabelled.map(({ asset }) => asset)),
      ]),
    );
    const drafts = [
      ...personal.map(([root, own]) => ({
        ...unlabelledData(root, own, catalog, reader),
        fix: fixOf('label', own),
      })),
      ...byRoot('disputed').map(([root, own]) => ({
        ...disagreeingLabels(root, own, reader),
        fix: fixOf('unlabel', own),
      })),
      ...catalog.assets
        .filter((asset) => !reported.has(asset))
        .flatMap((asset) => describedOnly(asset, context, reader)),
    ];
    return {
      drafts,
      gaps: [...schemalessGaps(context), untracedGap(context), unexplainedGap(context, reader, trees)],
    };
  },
};

function unlabelledData(root: Asset, found: CopyTree[], catalog: Catalog, reader: ColumnReader): Draft {
  const isTelling = ({ kind }: CopyTree): number => Number(identifiesAlone(kind) || MOST_HARMFUL.has(kind));
  const trees = found.toSorted((a, b) => isTelling(b) - isTelling(a));
  const shared = commonParts(root, trees);
  const { columns, affected } = shared;
  const others = unique(affected.map(({ asset }) => asset)).filter((asset) => asset !== root);
  const verb = columns.length === 1 ? 'holds' : 'hold';
  const copies = affected.filter(({ asset }) => asset !== root);
  const inRoot = affected.length - copies.length;
  const missing = [
    ...(inRoot > 0 ? [`${count(inRoot, 'column')} there`] : []),
    ...(copies.length > 0
      ? [`${count(copies.length, 'copy', 'copies')} in ${listOf(mentionAll(others))}`]
      : []),
  ];
  const ending =
    copies.length === 0 ? ' with no label' : `. The label is missing from ${missing.join(', and from ')}`;
  return {
    ...shared,
    cause: [root],
    severity: severityOf(trees, catalog),
    title:
      inRoot > 0
        ? `Unlabelled personal data in ${root.name}`
        : `Personal data from ${root.name} loses its label`,
    summary: `${listOf(columns)} in ${mention(root)} ${verb} personal data${ending}.`,
    remedy:
      'Label each affected column, or record that one is not personal, by an exception or a tag such as Non-PII.',
    evidence: trees.map((tree) => ({ at: tree.witness, text: explain(tree, reader) })),
  };
}

function disagreeingLabels(root: Asset, trees: CopyTree[], reader: ColumnReader): Draft {
  const shared = commonParts(root, trees);
  const labelled = listOf(trees.map(({ witness }) => `${witness.name} in ${mention(witness.asset)}`));
  const copies = count(shared.affected.length, 'other copy', 'other copies');
  return {
    ...shared,
    cause: [root, 'labels-disagree'],
    severity: 'low',
    title: `Labels disagree on ${root.name}.${listOf(shared.columns)}`,
    summary: `Labels disagree: ${labelled} ${trees.length === 1 ? 'is' : 'are'} labelled as personal, but nothing else suggests so, and the label is absent from ${copies}.`,
    remedy: 'If the label is a mistake, remove it. If it is right, label the copies too.',
    evidence: trees.map(({ witness }) => ({
      at: witness,
      text: `${labelClause(witness, reader)}. No name, description or second label agrees.`,
    })),
  };
}

function commonParts(
  root: Asset,
  trees: CopyTree[],
): Pick<Draft, 'asset' | 'columns' | 'proof'> & { affected: Column[] } {
  return {
    asset: root,
    columns: trees.map((tree) => tree.root.name),
    affected: unique(trees.flatMap(({ unlabelled }) => unlabelled)),
    proof: trees.flatMap(({ trail, witness, unlabelled }) => pathsThrough(trail, [witness, ...unlabelled])),
  };
}

function describedOnly(asset: Asset, { canJudge }: DetectorContext, reader: ColumnReader): Draft[] {
  if (asset.kind !== 'dataset' || !asset.hasSchema || !canJudge(asset)) return [];
  const quote = asset.descriptions.map(affirmationIn).find(Boolean);
  const isLabelled = (column: Column): boolean =>
    reader.isLabelledPersonal(column) || reader.signsOf(column).label?.meaning === 'classified';
  if (!quote || asset.columns.some(isLabelled)) return [];
  return [
    {
      cause: [asset],
      severity: 'medium',
      title: `${asset.name} is described as holding personal data`,
      summary: `The description of ${mention(asset)} says that it holds personal data, and none of its columns is labelled.`,
      remedy: 'Label the columns that hold it, or correct the description.',
      asset,
      columns: [],
      affected: [asset],
      proof: [[asset]],
      evidence: [{ at: asset, text: `Its description says: “${quote}”` }],
    },
  ];
}

function severityOf(trees: CopyTree[], catalog: Catalog): Severity {
  const harmful = trees.filter(({ kind }) => MOST_HARMFUL.has(kind)).flatMap(({ unlabelled }) => unlabelled);
  if (harmful.length > 0) return dependentsOf(catalog, harmful).some(isConsumer) ? 'critical' : 'high';
  return trees.some(({ kind }) => identifiesAlone(kind)) ? 'high' : 'medium';
}

function explain({ witness, basis, kind }: CopyTree, reader: ColumnReader): string {
  if (basis === 'exception')
    return `An exception in the policy says: “${reader.signsOf(witness).ruling?.reason}”`;
  if (basis === 'description') return `Its description says: “${reader.signsOf(witness).quote}”`;
  const noun = kind && KIND_NOUNS[kind];
  if (basis === 'label')
    return `${labelClause(witness, reader)}${noun ? `, and the name suggests ${noun}` : ''}.`;
  const type = witness.nativeType ? ` and type (${witness.nativeType}) suggest` : ' suggests';
  return `Its name${type} ${noun}${identifiesAlone(kind) ? '' : ', and its table has a person in it'}.`;
}

function labelClause(column: Column, reader: ColumnReader): string {
  const label = reader.signsOf(column).label?.label;
  return `It has the ${label?.kind} ${label?.name}`;
}

/** An edge with no expression that changes the name, or merges sources, may or may not be a copy. */
function unexplainedGap(
  { catalog, canJudge }: DetectorContext,
  reader: ColumnReader,
  trees: CopyTree[],
): Gap {
  const reported = new Set(trees.flatMap(({ unlabelled }) => unlabelled));
  const labelled = reader.evidence.filter(
    (column) => reader.isLabelledPersonal(column) && reader.signsOf(column).name?.kind !== 'person-key',
  );
  const doubtful = unique(
    labelled
      .flatMap(catalog.edgesOutOf)
      .filter(({ kind }) => kind === 'unknown')
      .map(({ to }) => to),
  )
    .filter(isColumn)
    .filter(
      (column) =>
        canJudge(column.asset) &&
        !reported.has(column) &&
        reader.signsOf(column).label === null &&
        reader.signsOf(column).ruling === null,
    );
  const columns = count(doubtful.length, 'unlabelled column comes', 'unlabelled columns come');
  return {
    reason: `${columns} from a labelled one by an unknown expression, and may be personal.`,
    assets: unique(doubtful.map(({ asset }) => asset)),
    skipped: false,
  };
}

function untracedGap({ catalog, canJudge }: DetectorContext): Gap {
  const assets = catalog.assets.filter(
    (asset) => canJudge(asset) && asset.columns.length > 0 && lineageDepthOf(catalog, asset) === 'table',
  );
  const datasets = count(assets.length, 'dataset has', 'datasets have');
  return {
    reason: `${datasets} an upstream but no column lineage, so labels could not be followed there.`,
    assets,
    skipped: false,
  };
}

function schemalessGaps({ catalog, canJudge }: DetectorContext): Gap[] {
  const assets = catalog.assets.filter(
    (asset) => asset.kind === 'dataset' && !asset.hasSchema && canJudge(asset),
  );
  const blank = assets.filter(({ columns }) => columns.length === 0);
  const traced = assets.filter(({ columns }) => columns.length > 0);
  const lack = (group: Asset[]): string => `${count(group.length, 'dataset has', 'datasets have')} no schema`;
  return [
    { reason: `${lack(blank)}, so no column could be checked.`, assets: blank, skipped: true },
    {
      reason: `${lack(traced)}, so only the columns that lineage names were checked.`,
      assets: traced,
      skipped: false,
    },
  ];
}
