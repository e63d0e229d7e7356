import { stringify } from 'yaml';
import { digestOf } from '@/engine/base/digest';
import { capitalize } from '@/engine/base/prose';
import { code, oneLine } from '@/engine/base/untrusted-text';
import type { ProposalFile } from '@/engine/findings/fix';
import type { Policy } from '@/engine/policy/policy';
import { describeStep } from '@/engine/risk/ladders/steps';
import type { Risk } from '@/engine/risk/measure';
import type { Contents } from '@/engine/risk/release/columns';
import type { Comparison, TableFix } from '../compare-fixes';
import { describeGain, describeRemoval, stepsTaken } from '../describe-fix';
import type { Subject } from '../question';
import { type Keeping, keptColumns } from './kept-columns';
import { escapeJinja, type Model, modelOf, modelSql, testSql } from './model';

export interface Bundle extends Contents {
  /** The model's. */
  name: string;
  /** Each named by its path in a dbt project. */
  files: ProposalFile[];
  /** The model and its test without Jinja, to be parsed before the files are offered. */
  plainSql: string[];
}

export interface BundleInput extends Keeping {
  subject: Subject;
  before: Risk;
  fix: TableFix;
  target: Comparison['target'];
  policy: Policy;
}

const yaml = (value: object): string =>
  stringify(value, { lineWidth: 0, aliasDuplicateObjects: false, version: '1.1' });

export function bundleOf(input: BundleInput): Bundle {
  const { subject, before, fix, target, policy } = input;
  const model = modelOf(subject, fix, target, keptColumns(subject, fix, input));
  const { name } = model;
  const [sql, test] = [modelSql(model), testSql(model)];
  const source = subject.table.urn;
  const files: ProposalFile[] = [
    { name: `models/${name}.sql`, purpose: 'The dbt model.', text: sql.jinja },
    { name: `models/${name}.yml`, purpose: 'Its schema contract.', text: contractOf(model, fix) },
    {
      name: `tests/${name}_min_k.sql`,
      purpose: 'A test of its smallest group, by counts alone.',
      text: test.jinja,
    },
    {
      name: `lineament/${name}/policy.yaml`,
      purpose: 'The policy that was applied, as a file for --policy.',
      text: yaml({ measure: { ...policy.measure, ...target }, warehouse: policy.warehouse }),
    },
    {
      name: `lineament/${name}/pull-request.md`,
      purpose: 'A summary for the pull request.',
      text: summaryOf(model, input),
    },
  ];
  const manifest = {
    ...{ source, model: name, dialect: subject.grammar, person: before.person, sensitive: before.sensitive },
    steps: before.columns.map((column, at) => ({ column, ...fix.steps[at] })),
    before: { minK: before.minK, unique: before.unique, belowK: before.belowK, verdict: before.verdict },
    after: { minK: fix.minK, suppressed: fix.suppressed, entropyLoss: fix.entropyLoss, utility: fix.utility },
    files: files.map(({ name: path, text }) => ({ path, sha256: digestOf(text) })),
  };
  files.push({
    name: `lineament/${name}/manifest.json`,
    purpose: "What was measured, and each other file's SHA-256.",
    text: `${JSON.stringify(manifest, null, 2)}\n`,
  });
  const kept = model.columns.map(({ source }) => source.name);
  return { name, files, kept, leftOut: model.leftOut, plainSql: [sql.plain, test.plain] };
}

const isEnforceable = ({ columns }: Model): boolean => columns.every(({ type }) => type !== null);

function contractOf(model: Model, { steps }: TableFix): string {
  const { name, subject, target } = model;
  const text = (words: string): string => escapeJinja(oneLine(words));
  const columns = model.columns.map(({ source, name: own, type }) => {
    const step = steps[subject.columns.indexOf(source)];
    const notes = [
      step && `A quasi-identifier: ${describeStep(step)}.`,
      source === subject.person && 'Tells people apart, and matches no other table.',
      own.toLowerCase() !== source.name.toLowerCase() && `It comes from ${source.name}.`,
    ].filter(Boolean);
    return {
      name: own,
      quote: true,
      data_type: type ?? undefined,
      description: text(notes.join(' ')) || undefined,
    };
  });
  const description = text(`Every group has at least ${target.k}. It is made from ${subject.table.urn}`);
  const config = { materialized: 'table', contract: { enforced: isEnforceable(model) } };
  return yaml({ version: 2, models: [{ name, description, config, columns }] });
}

function summaryOf(model: Model, { subject, before, fix, target }: BundleInput): string {
  const names = (columns: readonly string[]): string => columns.map(code).join(', ');
  const measured = [...subject.columns, subject.person];
  const others = model.columns
    .filter(({ source }) => !measured.includes(source))
    .map(({ source }) => source.name);
  const changes = [
    ...stepsTaken(fix, before).map(({ column, step }) => `${code(column)}: ${step}.`),
    `Groups smaller than ${target.k} are left out. When it was measured, that ${describeRemoval(fix).replace('removes', 'removed')}.`,
    model.leftOut.length > 0 && `Columns that were not chosen are left out: ${names(model.leftOut)}.`,
    before.person && `${code(before.person)} is renumbered, so that it no longer joins to other tables.`,
  ];
  const checks = [
    `Readers move to ${code(model.name)}. The original stays as it is, so restrict or remove it.`,
    others.length > 0 &&
      `These columns pass unchanged, and their values were not examined: ${names(others)}. None holds an identifier, or anything that an outsider knows.`,
    !isEnforceable(model) && 'The catalog lacks some types. Fill them in, and enforce the contract.',
    `${code(`dbt build --select ${model.name}`)} passes.`,
  ];
  return [
    `# Make the people in ${code(subject.relation.join('.'))} harder to single out`,
    '',
    `Generated by Lineament from ${code(subject.table.urn)}. A person must review it. Nothing has been merged, and the model has not been run.`,
    '',
    `Counted by ${names(before.columns)}, the table is **${before.verdict}**: ${before.unique} of ${before.total} are unique, and ${before.belowK} are in groups smaller than ${before.thresholds.k}.`,
    '',
    `## The change: ${capitalize(describeGain(fix, before))}`,
    '',
    ...changes.filter(Boolean).map((line) => `- ${line}`),
    '',
    '## To review',
    '',
    ...checks.filter(Boolean).map((line) => `- [ ] ${line}`),
    '',
    'This lowers the risk. It does not prove that the table is anonymous.',
    '',
  ].join('\n');
}
