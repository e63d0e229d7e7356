import { unique } from '@/engine/base/collections';
import { lineOfName } from '@/engine/catalog/dbt/sites/words';
import { currentColumnsOf, isSameName } from '@/engine/change/current-columns';
import { readingsOf } from '@/engine/change/impact/readings';
import type { Pairing } from '../builds';
import { tokensOf } from '../logic';
import type { Fault } from './fault';

/** Code of the head that cannot be read whole, and has the name of a column that one of its tables loses. */
export function findUnreadMentions(pairing: Pairing): Fault[] {
  const { base, head } = pairing;
  return unique(head.own.unparsed.map(({ asset }) => asset)).flatMap((reader) => {
    const compiled = readingsOf(head.own).factsOf(reader);
    const code = tokensOf([head.codeOf(reader), ...compiled.map(({ text }) => text)].join('\n'));
    return head.own.sourcesOf(reader).flatMap((source) => {
      const former = pairing.baseOf(source);
      if (!former || !source.hasSchema) return [];
      const kept = currentColumnsOf(head.own, source);
      const isInDoubt = (name: string): boolean =>
        head.own.unparsed.some(
          ({ asset, column }) => asset === reader && (!column || isSameName(column.name, name)),
        );
      return currentColumnsOf(base.own, former)
        .filter(({ name }) => !kept.some((column) => isSameName(column.name, name)))
        .filter(({ name }) => isInDoubt(name) && lineOfName(code, name) !== undefined)
        .map(({ name }): Fault => {
          const predicate = `mentions ${name} in code that cannot be read whole, and ${source.name} no longer has it.`;
          return {
            kind: 'missing-column',
            table: reader,
            name,
            source,
            isCertain: false,
            isVague: true,
            predicate,
          };
        });
    });
  });
}
