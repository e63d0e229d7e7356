import { LineamentError } from '@/engine/base/errors';
import { fieldUrn } from '@/engine/catalog/aspects/urn';
import type { Place } from '@/engine/catalog/place';
import type { MlPolicy } from '@/engine/policy/ml-policy';
import type { Caller, InCatalog } from '@/server/core/caller';
import { askGraph } from '@/server/core/graph/explore';
import { getPolicy, savePolicy } from '@/server/core/policy/edit-policy';

/** It takes the place of any label that was declared for the model before. */
export async function declareLabel(
  caller: Caller,
  { catalogId, model, label }: InCatalog & { model: string; label: Place },
): Promise<void> {
  const places = [{ asset: model, column: null }, label];
  const [owner, kind] = await askGraph(caller, catalogId, 'kindsOf', places);
  if (owner !== 'model') throw new LineamentError('not-found', 'The last scan holds no such model.');
  if (kind !== 'column' || label.column === null)
    throw new LineamentError(
      'bad-input',
      'A label is one column of a table. Choose a column, not a whole asset.',
    );
  const column = fieldUrn(label.asset, label.column);
  await revise(caller, catalogId, "A model's label was declared.", ({ labels }) => ({
    labels: [...labels.filter((declared) => declared.model !== model), { model, column }],
  }));
}

/** A served feature has one training side, so this replaces an earlier pair for it. */
export async function declarePair(
  caller: Caller,
  { catalogId, offline, online }: InCatalog & MlPolicy['pairs'][number],
): Promise<void> {
  const places = [offline, online].map((asset) => ({ asset, column: null }));
  const kinds = await askGraph(caller, catalogId, 'kindsOf', places);
  if (kinds.some((kind) => kind !== 'feature'))
    throw new LineamentError(
      'bad-input',
      'A pair is two features. Choose features, not their tables or columns.',
    );
  if (offline === online) throw new LineamentError('bad-input', 'A feature cannot be paired with itself.');
  await revise(caller, catalogId, 'A pair of features was declared.', ({ pairs }) => ({
    pairs: [
      ...pairs.filter(
        (pair) => pair.online !== online && !(pair.online === offline && pair.offline === online),
      ),
      { offline, online },
    ],
  }));
}

async function revise(
  caller: Caller,
  catalogId: string,
  reason: string,
  change: (ml: MlPolicy) => Partial<MlPolicy>,
): Promise<void> {
  const { policy, version } = await getPolicy(caller, { catalogId });
  const draft = { ...policy, ml: { ...policy.ml, ...change(policy.ml) } };
  await savePolicy(caller, { catalogId, draft, version, reason });
}
