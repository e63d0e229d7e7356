import { listOf } from '@/engine/base/prose';
import { fileName, oneLine } from '@/engine/base/untrusted-text';
import { wordSet } from '@/engine/base/words';
import { mention } from '@/engine/catalog/asset-summary';
import { ddlOf } from '@/engine/catalog/ddl';
import type { Catalog, Column } from '@/engine/catalog/types';
import { grammarOf, ownColumnsOf } from '@/engine/change/diff-schema';
import { parseType } from '@/engine/change/sql-type';
import { dialectNamed } from '@/engine/sql/dialects';
import { storedName } from '@/engine/sql/quoting';
import { type Holder, holderOf } from './dbt-holder';
import type { Case, CatchPrediction, ContractDraft } from './draft';
import { onlyChangesCase, retypingOf } from './would-catch';
import { toYaml } from './yaml-file';

const RESERVED =
  wordSet(`all and any as asc between both by case cast check collate column constraint create cross
  current default desc distinct do else end except exists false fetch for foreign from full grant group having in inner
  intersect interval into is join key lateral left like limit natural not null offset on only or order outer partition
  primary qualify range references right row rows select set some table then to true union unique user using values when
  where window with`);
/** The fields of a struct or an array, with nothing in them that could end the type. */
const NESTED_TYPE = /^(struct|array|map|row) ?[<(][\w ,:<>()[\]]*[>)](\[\])?$/i;

interface DbtColumn {
  name: string;
  data_type: string | undefined;
  quote: true | undefined;
}

/** The YAML that enforces a model's contract. dbt wants every column in it, whichever one is at stake. */
export function dbtContractOf(subject: Case, catalog: Catalog): ContractDraft['dbt'] {
  const holder = holderOf(subject, catalog);
  const { asset, name, version } = holder;
  const grammar = grammarOf(asset);
  const outermost = outermostOf(ownColumnsOf(asset));
  // dbt renders Jinja in these files, and puts names into DDL without escaping them.
  const unsafe = [name, ...outermost.map((column) => column.name)].find(
    (text) => /[{"`\\\]]/.test(text) || oneLine(text) !== text,
  );
  if (unsafe !== undefined)
    return { catches: 'no', reason: `dbt cannot be given the name “${oneLine(unsafe)}” safely.`, file: null };

  const columns = outermost.map((column) => columnOf(column, grammar));
  const isIncremental =
    holder.relation !== 'none' && asset.customProperties.materialization === 'incremental';
  const contract = {
    // dbt refuses a contract on an incremental model that ignores changes of its schema.
    config: { contract: { enforced: true }, on_schema_change: isIncremental ? 'fail' : undefined },
    columns,
  };
  const model =
    version === null
      ? contract
      : { versions: [{ v: /^\d+$/.test(version) ? Number(version) : version, ...contract }] };
  const text = toYaml({ version: 2, models: [{ name, ...model }] });
  const isComplete = columns.every(({ data_type }) => data_type);
  return {
    ...outlookOf(subject, holder, isComplete),
    file: { name: fileName([name], 'dbt.yml'), text, notes: notesOn(subject, holder, columns, grammar) },
  };
}

/** The fields of a struct are part of its type. */
function outermostOf(columns: readonly Column[]): Column[] {
  const names = new Set(columns.map(({ name }) => name));
  return columns.filter(
    ({ name }) => ![...name.matchAll(/\./g)].some(({ index }) => names.has(name.slice(0, index))),
  );
}

function columnOf({ name, nativeType }: Column, grammar: string): DbtColumn {
  const { folding } = dialectNamed(grammar);
  const foldsOtherwise =
    /[A-Z]/.test(name) && (folding === 'lower' || (folding === 'upper' && /[a-z]/.test(name)));
  const isPlain = /^[a-z_]\w*$/i.test(name) && !RESERVED.has(name.toLowerCase()) && !foldsOtherwise;
  const nested = nativeType && NESTED_TYPE.test(nativeType) ? nativeType : undefined;
  return {
    name: isPlain ? name : storedName(name, grammar),
    data_type: ddlOf(grammar).type(nativeType) ?? nested,
    quote: isPlain ? undefined : true,
  };
}

function notesOn(
  { table }: Case,
  { name, relation }: Holder,
  columns: DbtColumn[],
  grammar: string,
): string[] {
  const namesOf = (test: (type: string | undefined) => boolean): string =>
    listOf(columns.filter(({ data_type }) => test(data_type)).map((column) => column.name));
  const untyped = namesOf((type) => !type);
  const unscaled = namesOf((type) => {
    const parsed = parseType(type ?? '', grammar);
    return (
      parsed?.family === 'exact' &&
      parsed.bound !== Infinity &&
      (parsed.isAssumed === true || parsed.bound === null)
    );
  });
  return [
    relation === 'reader' &&
      `dbt enforces contracts on models only, so this is on ${name}, which copies from ${table.name}.`,
    relation !== 'none' && `Where the project describes ${name} already, merge this into that entry.`,
    untyped && `Fill in the data_type of ${untyped}, which the catalog does not give as dbt needs it.`,
    unscaled && `Give ${unscaled} a precision and scale first, or dbt builds the table with rounded values.`,
  ].flatMap((note) => note || []);
}

function outlookOf(
  subject: Case,
  { name: model, relation, asset }: Holder,
  isComplete: boolean,
): CatchPrediction {
  const { table, column, change } = subject;
  const no = (reason: string): CatchPrediction => ({ catches: 'no', reason });
  if (change.kind === 'redefine')
    return no('A dbt contract checks names and types, and this changes neither.');
  if (onlyChangesCase(subject)) return no('A change of letter case is no breach.');
  if (relation === 'none')
    return no(
      `No dbt model builds ${mention(table)} or ${column ? 'copies the column' : 'selects * from it'}. This is for a new model ${model} that selects * from it.`,
    );
  if (asset.customProperties.materialization === 'ephemeral')
    return no('dbt enforces no contract on an ephemeral model.');
  const retyping = column && change.kind === 'retype' ? retypingOf(column, change.to).verdict : null;
  if (retyping === 'same') return no('That is the same type.');

  const maybe = (condition: string): CatchPrediction => ({
    catches: 'maybe',
    reason: `The build of ${model} fails ${condition}.`,
  });
  if (retyping && retyping !== 'changes-family')
    return maybe('only if its adapter tells the two types apart, and most ignore sizes');
  if (column?.name.includes('.')) return maybe('only if its adapter compares the fields of a struct');
  if (!isComplete) return maybe('on this change once every column has its data_type');
  return { catches: 'yes', reason: `The build of ${model} fails, before anything reads it.` };
}
