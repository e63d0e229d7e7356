import { ArrowUp, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton } from '@/components/shared/ui/button';
import { INPUT_CLASS } from '@/components/shared/ui/field';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Table } from '@/components/shared/ui/table';
import type { Policy } from '@/engine/policy/policy';
import { PhraseInput } from './phrase-input';

type Tier = Policy['tiers'][number];

export function TierEditor({ tiers, onChange }: { tiers: Tier[]; onChange(tiers: Tier[]): void }): ReactNode {
  const add = (
    <Button onClick={() => onChange([...tiers, { name: `Tier ${tiers.length + 1}`, labels: [] }])}>
      <Plus /> Add a tier
    </Button>
  );
  return (
    <Section title="Tiers, most important first" aside={add}>
      <div className={BOX_CLASS}>
        <Table
          label="Tiers"
          header={['Name', 'Labels that place an asset in it', 'Default freshness', 'Order']}
        >
          {tiers.map((tier, index) => {
            const edit = (changes: Partial<Tier>): void =>
              onChange(tiers.with(index, { ...tier, ...changes }));
            const others = tiers.toSpliced(index, 1);
            return (
              <tr key={index}>
                <td className="w-32">
                  <input
                    aria-label={`Name of tier ${index + 1}`}
                    className={INPUT_CLASS}
                    value={tier.name}
                    onChange={({ target }) => edit({ name: target.value })}
                  />
                </td>
                <td>
                  <PhraseInput
                    label={`Labels of ${tier.name}`}
                    value={tier.labels}
                    onChange={(labels) => edit({ labels })}
                  />
                </td>
                <td className="w-36">
                  <input
                    aria-label={`Default freshness of ${tier.name}`}
                    placeholder="Such as 2 days"
                    className={INPUT_CLASS}
                    value={tier.freshness ?? ''}
                    onChange={({ target }) => edit({ freshness: target.value || undefined })}
                  />
                </td>
                <td className="w-20 whitespace-nowrap">
                  <IconButton
                    label={`Move ${tier.name} up`}
                    disabled={index === 0}
                    onClick={() => onChange(others.toSpliced(index - 1, 0, tier))}
                  >
                    <ArrowUp />
                  </IconButton>
                  <IconButton label={`Remove ${tier.name}`} onClick={() => onChange(others)}>
                    <Trash2 />
                  </IconButton>
                </td>
              </tr>
            );
          })}
        </Table>
      </div>
    </Section>
  );
}
