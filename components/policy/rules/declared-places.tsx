import { useMutation } from '@tanstack/react-query';
import { Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button, IconButton } from '@/components/shared/ui/button';
import { CappedList } from '@/components/shared/ui/capped';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { Section } from '@/components/shared/ui/section';
import { capitalize } from '@/engine/base/prose';
import {
  type DeclaredPlace,
  declaredPlaceSchema,
  describeDeclaredPlace,
  PLACE_KEYS,
} from '@/engine/policy/places';
import { PlacePicker } from '../place-picker';

const KEYS = PLACE_KEYS.filter((key) => key !== 'region' && key !== 'purpose');
const EXAMPLES = { region: 'EU', purpose: 'billing', retention: '90 days' };

/** The policy's own map of regions, purposes and retention. */
export function DeclaredPlaces({ declared }: { declared: readonly DeclaredPlace[] }): ReactNode {
  const [editing, setEditing] = useState<{ saved: DeclaredPlace | null } | null>(null);
  const add = (
    <Button className="text-ink" needs="approve" onClick={() => setEditing({ saved: null })}>
      <Plus /> Describe a place
    </Button>
  );
  return (
    <Section title="Regions, purposes and retention" aside={add}>
      <p className="mb-2 text-muted">
        Lineament reads these from properties, dbt meta and containers. Where those say nothing, it takes the
        first entry here that matches.
      </p>
      {declared.length > 0 && (
        <CappedList label="Described places" items={declared} max={10}>
          {(place, index) => (
            <li key={index} className="flex items-center justify-between gap-3 py-2 pr-2 pl-4">
              <span className="wrap-anywhere">{capitalize(describeDeclaredPlace(place))}</span>
              <IconButton
                label={`Edit entry ${index + 1}`}
                needs="approve"
                onClick={() => setEditing({ saved: place })}
              >
                <Pencil />
              </IconButton>
            </li>
          )}
        </CappedList>
      )}
      {editing && <PlaceDialog saved={editing.saved} onClose={() => setEditing(null)} />}
    </Section>
  );
}

function PlaceDialog({ saved, onClose }: { saved: DeclaredPlace | null; onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const [place, setPlace] = useState<DeclaredPlace>(saved ?? { where: [] });
  const [fault, setFault] = useState<string | null>(null);
  const save = useMutation(
    useTRPC().rules.declarePlace.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }),
  );
  const submit = (): void => {
    const { data: after, error } = declaredPlaceSchema.safeParse(place);
    setFault(error?.issues[0]?.message ?? null);
    if (after) save.mutate({ catalogId, before: saved, after });
  };
  const remove = saved && (
    <Button
      look="danger"
      disabled={save.isPending}
      onClick={() => save.mutate({ catalogId, before: saved, after: null })}
    >
      Remove
    </Button>
  );
  return (
    <FormDialog
      title="Describe a place"
      description="This holds for the assets there whose own metadata says nothing."
      submitLabel="Save"
      actions={remove}
      isDisabled={save.isPending}
      error={fault ? new Error(fault) : save.error}
      onSubmit={submit}
      onClose={onClose}
    >
      <PlacePicker
        label="Where"
        keys={KEYS}
        value={place.where}
        onChange={(where) => setPlace({ ...place, where })}
      />
      <div className="grid grid-cols-3 gap-3">
        {(['region', 'purpose', 'retention'] as const).map((key) => (
          <Field
            key={key}
            label={capitalize(key)}
            placeholder={`Such as ${EXAMPLES[key]}`}
            maxLength={200}
            value={place[key] ?? ''}
            onChange={(value) => setPlace({ ...place, [key]: value.trim() === '' ? undefined : value })}
          />
        ))}
      </div>
    </FormDialog>
  );
}
