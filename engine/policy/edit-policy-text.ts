import { type Document, isCollection, isScalar, isSeq, parse, parseDocument } from 'yaml';
import { isRecord } from '@/engine/base/collections';
import { LineamentError } from '@/engine/base/errors';
import { subjectKey } from './edit-exceptions';
import type { Exception } from './exception-policy';
import { DEFAULT_POLICY, type Policy } from './policy';
import { parsePolicyText } from './policy-text';

export type PolicyEdit =
  /** `key` is a dotted path, such as `pii.columnNames`. */
  | { action: 'add' | 'remove' | 'set'; key: string; value: string }
  | { action: 'except'; exception: Exception };

/** Edits a policy's text in place, so that its comments and order survive. The result is a valid policy. */
export function editPolicyText(
  text: string,
  source: string,
  edits: readonly PolicyEdit[],
  asJson: boolean,
): string {
  const document: Document = parseDocument(text.replace(/\r\n?/g, '\n'));
  const current = (): Policy => parsePolicyText(document.toString() || '{}', `${source}, as edited,`);
  if (text !== '') parsePolicyText(text, source);
  if (!isCollection(document.contents)) document.contents = document.createNode({});
  for (const edit of edits) applyEdit(document, current(), edit);
  current();
  const edited = asJson
    ? `${JSON.stringify(document.toJS(), null, 2)}\n`
    : document.toString({ lineWidth: 0 });
  return text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}

function applyEdit(document: Document, policy: Policy, edit: PolicyEdit): void {
  const path = edit.action === 'except' ? ['exceptions'] : pathOf(edit.key);
  const value = valueAt(policy, path);
  const put = (content: unknown): void => {
    // A key with nothing under it is there, and is no map to put anything in.
    if (path.length > 1 && !isCollection(document.get(path[0], true)))
      document.set(path[0], document.createNode({}));
    document.setIn(path, document.createNode(content));
  };
  if (edit.action === 'set') {
    put(typeof value === 'string' ? edit.value : parseValue(edit.value));
    return;
  }
  if (!Array.isArray(value))
    throw new LineamentError('bad-input', `${path.join('.')} is not a list. Use --set.`);

  // A list replaces its default, so the first edit writes the default out.
  if (!isSeq(document.getIn(path, true))) put(value);
  const list = document.getIn(path, true);
  if (!isSeq(list)) return;
  const isSame = (member: unknown): boolean => {
    if (edit.action === 'except') return subjectKey(member as Exception) === subjectKey(edit.exception);
    const name = isRecord(member) ? (member.name ?? member.id ?? member.asset) : member;
    return String(name).toLowerCase() === edit.value.trim().toLowerCase();
  };
  if (edit.action === 'remove' && !value.some(isSame))
    throw new LineamentError('not-found', `${edit.key} does not hold "${edit.value}".`);
  if (edit.action === 'add' && value.some(isSame)) return;
  list.items = list.items.filter((_, at) => !isSame(value[at]));
  if (edit.action === 'except') list.add(document.createNode(edit.exception));
  if (edit.action === 'add')
    list.add(document.createNode(path.length === 1 ? parseValue(edit.value) : edit.value));
  list.flow &&= list.items.every(isScalar);
}

function pathOf(key: string): string[] {
  const keys = Object.entries(DEFAULT_POLICY).flatMap(([name, value]) =>
    isRecord(value) ? Object.keys(value).map((inner) => `${name}.${inner}`) : [name],
  );
  if (keys.includes(key)) return key.split('.');
  throw new LineamentError('bad-input', `The policy has no key "${key}". Its keys are ${keys.join(', ')}.`);
}

function valueAt(policy: Policy, path: readonly string[]): unknown {
  return path.reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), policy);
}

/** Text that is not YAML is taken as it is, and the schema then says what was expected. */
function parseValue(text: string): unknown {
  try {
    return parse(text, { logLevel: 'error' });
  } catch {
    return text;
  }
}
