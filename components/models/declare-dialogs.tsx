import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { PlaceField } from '@/components/policy/place-field';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { FormDialog } from '@/components/shared/ui/dialog';
import { useNotify } from '@/components/shared/ui/toast';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import type { Place } from '@/engine/catalog/place';
import { nameReference } from '@/engine/detectors/ml/name-reference';

function nameOf(place: Place | null): string | null {
  return place && [nameReference(place.asset), ...(place.column === null ? [] : [place.column])].join('.');
}

function useDeclared(onClose: () => void): typeof INLINE_ERROR & { onSuccess(): void } {
  const notify = useNotify();
  return {
    ...INLINE_ERROR,
    onSuccess() {
      notify({ text: 'Declared. The catalog is being scanned again.' });
      onClose();
    },
  };
}

export function LabelDialog({ model, onClose }: { model: AssetSummary; onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const [label, setLabel] = useState<Place | null>(null);
  const declare = useMutation(useTRPC().models.declareLabel.mutationOptions(useDeclared(onClose)));
  return (
    <FormDialog
      title={`Declare the label of ${model.name}`}
      description="The label is the column that the model is trained to predict. Your choice is saved in the policy, and overrides what the catalog says."
      onClose={onClose}
      onSubmit={() => label && declare.mutate({ catalogId, model: model.urn, label })}
      error={declare.error}
      submitLabel="Declare"
      isDisabled={!label || declare.isPending}
    >
      <PlaceField label="Label column" name={nameOf(label)} onChange={setLabel} />
    </FormDialog>
  );
}

type Sides = Partial<Record<'offline' | 'online', string>>;

export function PairDialog({ initial = {}, onClose }: { initial?: Sides; onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const [{ offline, online }, setSides] = useState(initial);
  const declare = useMutation(useTRPC().models.declarePair.mutationOptions(useDeclared(onClose)));
  return (
    <FormDialog
      title="Declare a pair"
      description="Choose a training feature and a serving feature that should hold the same value. The pair is saved in the policy, and each scan checks that both are computed the same way."
      onClose={onClose}
      onSubmit={() => offline && online && declare.mutate({ catalogId, offline, online })}
      error={declare.error}
      submitLabel="Declare"
      isDisabled={!offline || !online || declare.isPending}
    >
      <PlaceField
        label="Offline feature, for training"
        name={offline ? nameReference(offline) : null}
        onChange={({ asset }) => setSides({ offline: asset, online })}
      />
      <PlaceField
        label="Online feature, for serving"
        name={online ? nameReference(online) : null}
        onChange={({ asset }) => setSides({ offline, online: asset })}
      />
    </FormDialog>
  );
}
