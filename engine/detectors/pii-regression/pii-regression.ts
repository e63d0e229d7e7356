import { concatAll, groupBy, unique } from '@/engine/base/collections';
import { capitalize, count, listOf } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { mention, mentionAll } from '@/engine/catalog/asset-summary';
import { IdMap } from '@/engine/catalog/by-id';
import { dependentsOf, isConsumer } from '@/engine/catalog/graph/reach';
import { pathsThrough } from '@/engine/catalog/graph/walk';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import type { Detector, DetectorContext, Draft } from '@/engine/findings/detector';
import { CATEGORIES, harmRankOf, identifiesAlone, isSpecial } from '@/engine/policy/categories';
import { nounOf } from '@/engine/privacy/column-class';
import type { ColumnReader } from '@/engine/privacy/column-reader';
import { type CopyTree, copiesOf } from '@/engine/privacy/copy-trees';
import { affirmationIn } from '@/engine/privacy/description-reader';
import { splitAtLookups } from '@/engine/privacy/lookups';
import { PII_DETECTOR } from '@/engine/privacy/register';
import { createLabelFixer, labelNeedOf } from '@/engine/writeback/proposals/label-fix';
import { labelGaps } from './gaps';

export const piiRegression: Detector = {
  name: PII_DETECTOR,
  title: 'Unlabelled personal data',
  description: 'A column holds personal data and has no label.',
  reliesOn: ['schemaMetadata', 'editableSchemaMetadata', 'upstreamLineage'],

  takesForcedColumns: true,

  run(context) {
    const { catalog, policy, canJudge, carry } = context;
    const { reader, trees: all } = copiesOf(catalog, policy, context.exceptions, carry);
    const fixOf = createLabelFixer(catalog, policy.pii, reader);
    const trees = all
      .map((tree) => ({ ...tree, unlabelled: tree.unlabelled.filter(({ asset }) => canJudge(asset)) }))
      .filter(({ unlabelled }) => unlabelled.length > 0);
    const byRoot = (verdict: CopyTree['verdict']): [Asset, CopyTree[]][] => [
      ...groupBy(
        trees.filter((tree) => tree.verdict === verdict),
        ({ root }) => root.asset,
      ),
    ];

    // A table's trees follow from its downstream, but one from further up may have taken some of them in.
    const treeAt = new Map(trees.map((tree) => [tree.root, tree]));
    const judge = carry('draft', 'downstream', (root, verdict: CopyTree['verdict'], columns: Column[]) => {
      const own = columns.flatMap((column) => treeAt.get(column) ?? []);
      return {
        draft:
          verdict === 'personal'
            ? unlabelledData(root, own, catalog, reader)
            : disagreeingLabels(root, own, reader),
        needs: own.map((tree) => labelNeedOf(tree, reader)),
      };
    });
    const draftsOf = (verdict: CopyTree['verdict']): Draft[] =>
      byRoot(verdict).map(([root, own]) => {
        const { draft, needs } = judge(
          root,
          verdict,
          own.map((tree) => tree.root),
        );
        return { ...draft, fix: fixOf(verdict === 'personal' ? 'label' : 'unlabel', needs) };
      });

    const personal = draftsOf('personal');
    const reported = new IdMap<Asset, true>(catalog.assets);
    for (const { asset, affected } of personal)
      for (const place of affected.concat(asset)) reported.set(assetOf(place), true);
    const describedIn = carry('described', 'own', (asset) => describedOnly(asset, context, reader));
    const drafts = [
      ...personal,
      ...draftsOf('disputed'),
      ...catalog.assets
        .filter((asset) => asset.descriptions.length > 0 && !reported.has(asset))
        .flatMap((asset) => describedIn(asset)),
    ];
    return {
      drafts,
      gaps: labelGaps(context, reader, trees),
    };
  },
};

function unlabelledData(root: Asset, found: CopyTree[], catalog: Catalog, reader: ColumnReader): Draft {
  const trees = found.toSorted((a, b) => harmRankOf(b.category) - harmRankOf(a.category));
  const special = unique(
    trees.flatMap(({ category }) => (isSpecial(category) ? CATEGORIES[category].noun : [])),
  );
  const what = special.length > 0 ? 'special-category data' : 'personal data';
  const shared = commonParts(root, trees, reader);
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
    precedence:
      special.length > 0 ? 3 : trees.some(({ category }) => CATEGORIES[category].harm === 'grave') ? 2 : 1,
    title:
      inRoot > 0
        ? `Unlabelled ${what} in ${root.name}`
        : `${capitalize(what)} from ${root.name} loses its label`,
    summary: `${listOf(columns)} in ${mention(root)} ${verb} personal data${ending}.${special.length > 0 ? ` That includes ${listOf(special, 4)}, under Article 9 or 10 of the GDPR.` : ''}`,
    remedy:
      'Label each affected column, or record that one is not personal, by an exception or a tag such as Non-PII.',
    evidence: trees.map((tree) => ({ at: tree.witness, text: explain(tree, reader) })),
  };
}

function disagreeingLabels(root: Asset, trees: CopyTree[], reader: ColumnReader): Draft {
  const shared = commonParts(root, trees, reader);
  const labelled = listOf(trees.map(({ witness }) => `${witness.name} in ${mention(witness.asset)}`));
  const copies = count(shared.affected.length, 'other copy', 'other copies');
  return {
    ...shared,
    cause: [root, 'labels-disagree'],
    severity: 'low',
    title: `Labels disagree on ${root.name}.${listOf(shared.columns)}`,
    summary: `Labels disagree: ${labelled} ${trees.length === 1 ? 'is' : 'are'} labelled as personal, but nothing else suggests so, and the label is absent from ${copies}.`,
    remedy:
      'If the label is right, label the copies too. If it is a mistake, declare the column not personal.',
    evidence: trees.map(({ witness }) => ({
      at: witness,
      text: `${labelClause(witness, reader)}. No name, description or second label agrees.`,
    })),
  };
}

function commonParts(
  root: Asset,
  trees: CopyTree[],
  { classifier }: ColumnReader,
): Pick<Draft, 'asset' | 'columns' | 'proof'> & { affected: Column[] } {
  const unlabelled = concatAll(trees.map((tree) => tree.unlabelled));
  return {
    asset: root,
    columns: trees.map((tree) => tree.root.name),
    affected: trees.length > 1 ? unique(unlabelled) : unlabelled,
    proof: trees
      .flatMap((tree) => pathsThrough(tree.trail, [tree.witness].concat(tree.unlabelled)))
      .flatMap((path) => splitAtLookups(path, classifier.lookupKeysOf)),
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
  const harmful = trees
    .filter(({ category }) => ['special', 'grave'].includes(CATEGORIES[category].harm ?? ''))
    .flatMap(({ unlabelled }) => unlabelled);
  if (harmful.length > 0) return dependentsOf(catalog, harmful).some(isConsumer) ? 'critical' : 'high';
  return trees.some(({ category }) => identifiesAlone(category)) ? 'high' : 'medium';
}

function explain({ witness, basis, category }: CopyTree, reader: ColumnReader): string {
  if (basis === 'exception')
    return `An exception in the policy says: “${reader.signsOf(witness).ruling?.reason}”`;
  if (basis === 'description') return `Its description says: “${reader.signsOf(witness).quote}”`;
  const { claim, name } = reader.signsOf(witness);
  if (basis === 'label')
    return `${labelClause(witness, reader)}${category === 'user' ? '' : `, and ${name ? 'the name suggests' : 'holds'} ${CATEGORIES[category].noun}`}.`;
  const noun = claim ? nounOf(claim) : CATEGORIES[category].noun;
  if (claim?.basis === 'policy') return `The policy says that it holds ${noun}.`;
  if (claim?.basis === 'key') return `The JSON key that it is read from suggests ${noun}.`;
  if (claim?.basis === 'description') return `Its description suggests ${noun}.`;
  const type = witness.nativeType ? ` and type (${witness.nativeType}) suggest` : ' suggests';
  return `Its name${type} ${noun}${identifiesAlone(claim?.category ?? category) || category === 'user' ? '' : ', and its table is about people'}.`;
}

function labelClause(column: Column, reader: ColumnReader): string {
  const label = reader.signsOf(column).label?.label;
  return `It has the ${label?.kind} ${label?.name}`;
}
