import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/shared/ui/button';
import { INPUT_CLASS } from '@/components/shared/ui/field';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { Table } from '@/components/shared/ui/table';
import type { Platform } from '@/engine/policy/change-policy';
import { PhraseInput } from './phrase-input';

const HEADER = [
  'Platform',
  'Connected',
  'Hosts consumers',
  'Expected assets',
  'Reads only these schemas',
  'Remove',
];

export function InventoryEditor({
  platforms,
  onChange,
}: {
  platforms: Platform[];
  onChange(platforms: Platform[]): void;
}): ReactNode {
  return (
    <div className="space-y-2">
      {platforms.length > 0 && (
        <div className={`${BOX_CLASS} [&_td]:py-1! [&_td]:align-middle!`}>
          <Table label="Platforms" header={HEADER}>
            {platforms.map((platform, at) => (
              <PlatformRow
                key={at}
                platform={platform}
                onChange={(changes) => onChange(platforms.with(at, { ...platform, ...changes }))}
                onRemove={() => onChange(platforms.toSpliced(at, 1))}
              />
            ))}
          </Table>
        </div>
      )}
      <Button onClick={() => onChange([...platforms, { name: '', connected: false, hostsConsumers: true }])}>
        <Plus /> Add a platform
      </Button>
    </div>
  );
}

interface PlatformRowProps {
  platform: Platform;
  onChange(changes: Partial<Platform>): void;
  onRemove(): void;
}

function PlatformRow({ platform, onChange, onRemove }: PlatformRowProps): ReactNode {
  const { name, connected, hostsConsumers = !connected, expectedAssets, reads = [] } = platform;
  const title = name || 'the new platform';
  return (
    <tr>
      <td className="w-36 min-w-28">
        <input
          aria-label={`Name of ${title}`}
          required
          placeholder="tableau"
          className={INPUT_CLASS}
          value={name}
          onChange={({ target }) => onChange({ name: target.value })}
        />
      </td>
      <td>
        <input
          type="checkbox"
          aria-label={`${title} is connected`}
          checked={connected}
          onChange={({ target }) => onChange({ connected: target.checked })}
        />
      </td>
      <td>
        <input
          type="checkbox"
          aria-label={`${title} hosts consumers`}
          checked={hostsConsumers}
          onChange={({ target }) => onChange({ hostsConsumers: target.checked })}
        />
      </td>
      <td className="w-24">
        <input
          type="number"
          min={0}
          aria-label={`Assets expected of ${title}`}
          className={INPUT_CLASS}
          value={expectedAssets ?? ''}
          onChange={({ target }) =>
            onChange({ expectedAssets: target.value === '' ? undefined : target.valueAsNumber })
          }
        />
      </td>
      <td className="w-1/3">
        {!connected && hostsConsumers && (
          <PhraseInput
            label={`Schemas that ${title} reads`}
            value={reads}
            onChange={(values) => onChange({ reads: values.length > 0 ? values : undefined })}
          />
        )}
      </td>
      <td>
        <IconButton label={`Remove ${title}`} onClick={onRemove}>
          <Trash2 />
        </IconButton>
      </td>
    </tr>
  );
}
