import { isOnThisMachine, type ModelSettings, modelSettingsSchema } from '@/engine/assistant/model-settings';
import { LineamentError } from '@/engine/base/errors';
import { changeCatalog } from '@/server/core/audit/record-audit';
import type { Caller, InCatalog, Services } from '@/server/core/caller';
import { requireCatalog } from '@/server/core/catalogs/lock-catalog';
import { checkedKey, type ModelConnection } from '@/server/platform/assistant-environment';
import type { LanguageModel } from '@/server/platform/db/generated/client';
import { asJson, fromJson } from '@/server/platform/db/storable';

/** What the browser may know of a model. */
export interface ModelView extends ModelSettings {
  hasKey: boolean;
  /** It is the console's own, set in its environment, since the catalog has none. */
  isInherited: boolean;
  hasDataHubTools: boolean;
}

const settingsOf = ({ settings }: LanguageModel): ModelSettings => fromJson(modelSettingsSchema, settings);
const bindingOf = (catalogId: string, { provider, url }: ModelSettings): string =>
  `model ${catalogId} ${provider} ${url}`;

export async function getModel(
  { db, assistant }: Services,
  { catalogId }: InCatalog,
): Promise<ModelView | null> {
  const { kind } = requireCatalog(await db.catalog.findUnique({ where: { id: catalogId } }));
  const own = await db.languageModel.findUnique({ where: { catalogId } });
  const hasDataHubTools = kind === 'datahub' && assistant.dataHubMcp !== null;
  if (own) return { ...settingsOf(own), hasKey: own.sealedKey !== null, isInherited: false, hasDataHubTools };
  if (!assistant.model) return null;
  const { apiKey, ...settings } = assistant.model;
  return { ...settings, hasKey: apiKey !== null, isInherited: true, hasDataHubTools };
}

export async function requireModel(
  { db, secrets, assistant }: Services,
  catalogId: string,
): Promise<ModelConnection> {
  const own = await db.languageModel.findUnique({ where: { catalogId } });
  if (!own) {
    if (assistant.model) return assistant.model;
    throw new LineamentError('not-found', 'No model is set. Choose one on the Assistant page.');
  }
  const settings = settingsOf(own);
  try {
    return {
      ...settings,
      apiKey: own.sealedKey && secrets.open(own.sealedKey, bindingOf(catalogId, settings)),
    };
  } catch {
    throw new LineamentError(
      'bad-token',
      "The stored API key cannot be decrypted with this console's key. Enter it again on the Assistant page.",
    );
  }
}

interface ModelChoice {
  catalogId: string;
  /** Null removes the model. */
  settings: ModelSettings | null;
  /** Without one, the stored key stays, unless the address changes: then it is forgotten. */
  apiKey?: string | null;
}

export async function saveModel(caller: Caller, { catalogId, settings, apiKey }: ModelChoice): Promise<void> {
  const key = checkedKey(apiKey);
  const isReplacing = await caller.db.languageModel.count({ where: { catalogId, sealedKey: { not: null } } });
  // A stored key is never shown, so one that a typing error replaced could not be put back.
  if (key && settings && isReplacing)
    await (await import('./check-key')).checkKey({ ...settings, apiKey: key });
  await changeCatalog(caller, catalogId, async (tx) => {
    const before = await tx.languageModel.findUnique({ where: { catalogId } });
    await tx.languageModel.deleteMany({ where: { catalogId } });
    if (settings) {
      const binding = bindingOf(catalogId, settings);
      const kept = before && bindingOf(catalogId, settingsOf(before)) === binding ? before.sealedKey : null;
      await tx.languageModel.create({
        data: {
          catalogId,
          settings: asJson(settings),
          sealedKey: key ? caller.secrets.seal(key, binding) : kept,
        },
      });
    }
    const summary = settings
      ? `Set the assistant's model to ${settings.model} at ${settings.url}`
      : "Removed the assistant's model";
    const reason =
      settings && !isOnThisMachine(settings) ? 'Names of assets and columns leave this machine.' : null;
    return { action: 'connection', summary, reason };
  });
}
