import { digestOf } from '@/engine/base/digest';
import { respell } from './respell';
import type { TableColumn, Term } from './term';

export const ANY_ORDER = new Set([
  'given',
  'and',
  'or',
  '+',
  '*',
  '=',
  '<>',
  'union',
  'greatest',
  'least',
  'partition by',
  'is distinct from',
  'is not distinct from',
]);
const ANY_GROUPING = new Set(['and', 'or', '+', '*', '||', 'union', 'coalesce']);
/** Beyond this a part is replaced by its digest, so that shared parts cannot blow up the text. */
const MAX_LENGTH = 2000;
const MAX_OPERANDS = 200;

interface Form {
  text: string;
  name?: string;
  operands?: string[];
}

/**
 * Returns a function that gives equal text for two spellings of one computation, and different text otherwise.
 * Columns count by their name alone, unless `nameOf` says more.
 */
export function createCanonicalizer(
  nameOf: (column: TableColumn) => string = ({ name }) => name.toLowerCase(),
): (term: Term) => string {
  const forms = new WeakMap<Term, Form>();

  function formOf(term: Term): Form {
    const form = forms.get(term) ?? build(respell(term));
    forms.set(term, form);
    return form;
  }

  function build(term: Term): Form {
    if (term.kind === 'column') return { text: JSON.stringify(nameOf(term)) };
    if (term.kind === 'literal') return { text: term.text };
    const { name } = term;
    let operands = term.args.map(formOf).flatMap((form) => {
      const isSameChain =
        ANY_GROUPING.has(name) && form.name === name && (form.operands?.length ?? 0) < MAX_OPERANDS;
      return isSameChain ? (form.operands ?? []) : [form.text];
    });
    if (ANY_ORDER.has(name)) operands.sort();
    if (name === 'in') operands = [...operands.slice(0, 1), ...operands.slice(1).sort()];
    const text = `${name}(${operands.join(', ')})`;
    return { name, operands, text: text.length > MAX_LENGTH ? `#${digestOf(text)}` : text };
  }

  return (term) => formOf(term).text;
}
