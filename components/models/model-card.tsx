import { Radio } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { AssetLink } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { count, listOf } from '@/engine/base/prose';
import { nameReference } from '@/engine/detectors/ml/name-reference';
import type { ModelItem } from '@/server/models/list-models';
import { CheckList } from './check-list';
import { LabelDialog } from './declare-dialogs';
import { InputTable } from './input-table';

const BASES = { policy: 'declared in the policy', property: 'from its property', term: 'marked upstream' };

interface ModelCardProps {
  model: ModelItem;
  isOpen: boolean;
  onToggle(isOpen: boolean): void;
}

export function ModelCard({ model, isOpen, onToggle }: ModelCardProps): ReactNode {
  const { asset, deployments, findings, checks, inputCount, missing } = model;
  const [isDeclaring, setIsDeclaring] = useState(false);
  return (
    <article aria-label={asset.name} className="overflow-hidden rounded-lg border">
      <header className="flex flex-wrap items-center gap-x-3 gap-y-2 border-b bg-canvas px-4 py-2.5">
        <div className="min-w-0 max-w-sm">
          <AssetLink asset={asset} />
        </div>
        {deployments.length > 0 ? (
          <Chip icon={Radio} tone="accent">
            Deployed as {listOf(deployments, 1)}
          </Chip>
        ) : (
          <Chip>Not deployed</Chip>
        )}
        <div className="ml-auto flex min-w-0 items-center gap-x-3 max-md:flex-wrap">
          <Label label={model.label} />
          <Button needs="approve" onClick={() => setIsDeclaring(true)}>
            {'doubt' in model.label ? 'Declare a label' : 'Change label'}
          </Button>
        </div>
      </header>
      <CheckList checks={checks} findings={findings} />
      {inputCount + missing.length > 0 && (
        <div className="flex h-9 border-t hover:bg-hover">
          <DisclosureButton isOpen={isOpen} onToggle={onToggle} className="px-4">
            <span className="shrink-0 font-medium">{count(inputCount, 'input')}</span>
            {missing.length > 0 && (
              <span className="truncate text-muted">Missing from the catalog: {listOf(missing)}</span>
            )}
          </DisclosureButton>
        </div>
      )}
      {isOpen && inputCount > 0 && <InputTable model={asset} />}
      {isDeclaring && <LabelDialog model={asset} onClose={() => setIsDeclaring(false)} />}
    </article>
  );
}

function Label({ label }: Pick<ModelItem, 'label'>): ReactNode {
  const { routes } = useCatalog();
  if ('doubt' in label) {
    const text =
      'stated' in label
        ? `${nameReference(label.stated)} matches no single column`
        : label.doubt === 'no-label'
          ? 'No known label'
          : 'Several possible labels';
    return <p className="min-w-0 truncate text-muted">{text}</p>;
  }
  return (
    <p className="min-w-0 truncate text-muted">
      Predicts{' '}
      {label.columns.map((column) => (
        <span key={column.name}>
          <Link
            href={routes.lineage(column)}
            prefetch={false}
            className="font-medium text-ink underline decoration-line-strong underline-offset-2"
          >
            {column.name}
          </Link>
          ,{' '}
        </span>
      ))}
      {BASES[label.basis]}
    </p>
  );
}
