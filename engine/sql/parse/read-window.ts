import { isRecord } from '@/engine/base/collections';
import { call, type Expr, literal, unreadable } from '../syntax';
import { type Fields, fieldsOf, nameOf, open, type Reader } from './ast';
import { readOrder } from './read-call';
import { readAll, readExpression } from './read-expression';
import { wordsIn } from './read-type';

const MAX_WINDOW_DEPTH = 20;

export function readWindowFunction({ this: inner, over, keep }: Fields, reader: Reader): Expr {
  const value = readExpression(inner, reader);
  const window = readWindow(fieldsOf(over), reader, 0);
  if (!keep) return call('over', value, ...window);
  // Oracle's KEEP picks the rows that an aggregate sees.
  const { first, order_by: order } = fieldsOf(keep);
  const kept = call(first ? 'keep_first' : 'keep_last', value, call('given', ...readOrder(order, reader)));
  return window.length > 0 ? call('over', kept, ...window) : kept;
}

export function readWindow(over: Fields, reader: Reader, depth: number): Expr[] {
  const name = nameOf(over.window_name, reader)?.text.toLowerCase();
  const base = depth < MAX_WINDOW_DEPTH && reader.windows.get(name ?? '');
  reader.ignore(name);
  const keys = readAll(over.partition_by, reader);
  const { kind, start, end, exclude } = fieldsOf(over.frame);
  reader.ignore(kind);
  const bound = (value: unknown): Expr => {
    const [side] = open(value);
    return isRecord(value)
      ? call(side.toLowerCase(), readExpression(value[side], reader))
      : literal(wordsIn(value ?? 'CurrentRow'));
  };
  return [
    ...(base
      ? readWindow(base, reader, depth + 1)
      : name
        ? [unreadable(`the undefined window ${name}`)]
        : []),
    ...(keys.length > 0 ? [call('partition by', ...keys)] : []),
    ...readOrder(over.order_by, reader),
    ...(kind ? [call(`${wordsIn(kind)} between`, bound(start), bound(end))] : []),
    ...(exclude ? [literal(`exclude ${wordsIn(exclude)}`)] : []),
  ];
}
