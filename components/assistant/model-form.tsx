import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { Field } from '@/components/shared/ui/field';
import { ErrorNotice } from '@/components/shared/ui/notice';
import { Segmented } from '@/components/shared/ui/segmented';
import { useNotify } from '@/components/shared/ui/toast';
import { DEFAULT_TIMEOUT_SECONDS, PROVIDER_NAMES, PROVIDERS } from '@/engine/assistant/model-settings';
import type { ModelView } from '@/server/assistant/stored-model';

const LOCAL_HINT = 'Ollama answers at http://127.0.0.1:11434/v1, and llama.cpp at http://127.0.0.1:8080/v1.';

export function ModelForm({ model }: { model: ModelView | null }): ReactNode {
  const { catalogId } = useCatalog();
  const notify = useNotify();
  const [form, setForm] = useState({
    provider: model?.provider ?? PROVIDER_NAMES[0],
    url: model?.url ?? '',
    model: model?.model ?? '',
    timeout: String(model?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS),
    usesTools: model?.usesTools ?? true,
    apiKey: '',
  });
  const edit = (fields: Partial<typeof form>): void => setForm({ ...form, ...fields });
  const save = useMutation(
    useTRPC().assistant.setModel.mutationOptions({
      ...INLINE_ERROR,
      onSuccess(_, { settings }) {
        edit({ apiKey: '' });
        notify({ text: settings ? 'The model is saved.' : 'The model and its key are removed.' });
      },
    }),
  );
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const { apiKey, timeout, ...settings } = form;
    save.mutate({ catalogId, apiKey, settings: { ...settings, timeoutSeconds: Number(timeout) } });
  };

  return (
    <form aria-label="Model" onSubmit={submit} className="space-y-4 rounded-lg border p-4">
      <Segmented
        label="Provider"
        options={PROVIDER_NAMES.map((value) => ({ value, label: PROVIDERS[value].title }))}
        value={form.provider}
        onChange={(provider) =>
          edit({
            provider,
            apiKey: '',
            url: provider === model?.provider ? model.url : (PROVIDERS[provider].url ?? ''),
          })
        }
      />
      <Field
        label="Address"
        type="url"
        required
        hint={PROVIDERS[form.provider].url ? undefined : LOCAL_HINT}
        value={form.url}
        onChange={(url) => edit({ url })}
      />
      <Field
        label="Model name"
        required
        maxLength={200}
        hint="The exact name that the server uses. This can also be a model that you trained."
        value={form.model}
        onChange={(name) => edit({ model: name })}
      />
      <Field
        label="API key"
        type="password"
        autoComplete="off"
        hint={keyHint(model, form.url === model?.url && form.provider === model.provider)}
        value={form.apiKey}
        onChange={(apiKey) => edit({ apiKey })}
      />
      <Field
        label="Time-out, in seconds"
        type="number"
        required
        min={1}
        max={3600}
        value={form.timeout}
        onChange={(timeout) => edit({ timeout })}
      />
      <label className="flex items-center gap-2">
        <input
          type="checkbox"
          checked={form.usesTools}
          onChange={({ target }) => edit({ usesTools: target.checked })}
        />
        Let triage look things up, with read-only tools
      </label>
      <ErrorNotice error={save.error} />
      <div className="flex gap-2">
        <Button needs="administer" type="submit" look="primary" disabled={save.isPending}>
          Save
        </Button>
        {model && !model.isInherited && (
          <Button
            needs="administer"
            disabled={save.isPending}
            onClick={() => save.mutate({ catalogId, settings: null })}
          >
            Remove the model
          </Button>
        )}
      </div>
    </form>
  );
}

function keyHint(model: ModelView | null, isSameAddress: boolean): string {
  if (!model?.hasKey)
    return 'Only if the server requires one. It is stored encrypted, and is never shown again.';
  if (model.isInherited)
    return "The console's default key is not copied to this catalog. To save these settings with a key, enter one.";
  return isSameAddress
    ? 'A key is stored. Leave this empty to keep it.'
    : 'You changed the address or provider, so saving deletes the stored key. Enter a key for the new one.';
}
