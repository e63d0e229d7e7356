import * as z from 'zod';
import { unique } from '@/engine/base/collections';
import { isLive } from '@/engine/writeback/entity-view';
import { toEdit } from '@/engine/writeback/privileges';
import { call, defineKind, factSchema, mutation } from './kind';

const entryOf = (note?: string | null): string => (note ? `Deprecated: ${note}` : 'Deprecated');

export const deprecation = defineKind({
  schema: factSchema('deprecation', {
    note: z.string(),
    replacement: z.string(),
    replacementAliases: z.array(z.string()).optional(),
    aliases: z.array(z.string()),
  }),
  editsAnAsset: true,
  describe: (_fact, want) => (want ? 'Deprecate' : 'Lift the deprecation'),
  reads: (fact) => [fact.entity, ...fact.aliases, fact.replacement, ...(fact.replacementAliases ?? [])],
  state({ entity, aliases, note }, view) {
    const entriesOn = (urn: string): string[] => {
      const held = view.get(urn)?.deprecation;
      return held?.deprecated ? [entryOf(held.note)] : [];
    };
    const neighbours = unique([entity, ...aliases].flatMap(entriesOn));
    const entry = entryOf(note);
    // A write replaces the note, so anybody's deprecation counts as held, and only ours is lifted.
    return {
      neighbours,
      entry,
      isHeld: neighbours.length > 0,
      isHeldAsOurs: entriesOn(entity).includes(entry),
    };
  },
  obstacle({ replacement, replacementAliases = [] }, view) {
    const urns = [replacement, ...replacementAliases];
    if (!urns.some((urn) => isLive(view, urn)))
      return 'The catalog no longer holds the table that was to be kept.';
    const isRetired = urns.some((urn) => view.get(urn)?.deprecation?.deprecated);
    return isRetired ? 'The table that was to be kept has been deprecated itself.' : null;
  },
  aspects: ({ note, replacement }, want, _view, { actor }) => [
    ['UPSERT', 'deprecation', { deprecated: want, actor, note: '', ...(want && { note, replacement }) }],
  ],
  // It is written whole, and would replace a note that a person has written since.
  isObsolete: (_fact, _view, isMet) => isMet,
  mutations: {
    updateDeprecation: mutation('updateDeprecation', 'UpdateDeprecationInput'),
  },
  need: ({ entity }) => toEdit(entity, 'EDIT_DEPRECATION_PRIVILEGE'),
  request: ({ entity, note, replacement }, want) =>
    call('updateDeprecation', { urn: entity, deprecated: want, ...(want && { note, replacement }) }),
});
