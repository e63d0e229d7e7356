import type { PlaceChoices } from '@/engine/reports/views/place-choices';
import type { Caller, InCatalog } from '@/server/core/caller';
import { askGraph } from '@/server/core/graph/explore';
import { getPolicy } from './edit-policy';

export async function listPlaces(caller: Caller, { catalogId }: InCatalog): Promise<PlaceChoices> {
  const { policy } = await getPolicy(caller, { catalogId });
  return askGraph(caller, catalogId, 'placeChoices', policy);
}
