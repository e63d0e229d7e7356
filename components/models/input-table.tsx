import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { Button } from '@/components/shared/ui/button';
import { Capped } from '@/components/shared/ui/capped';
import { Chip } from '@/components/shared/ui/chip';
import { Loaded } from '@/components/shared/ui/states';
import { Table } from '@/components/shared/ui/table';
import { capitalize } from '@/engine/base/prose';
import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { placeKey } from '@/engine/catalog/place';
import { DOUBTS } from '@/engine/detectors/ml/doubts';
import type { InputView } from '@/engine/reports/views/model-view';
import { PairDialog } from './declare-dialogs';

const TIERS = { declared: 'Declared', name: 'By name', dataset: 'Whole dataset' };

export function InputTable({ model }: { model: AssetSummary }): ReactNode {
  const { catalogId, routes } = useCatalog();
  const query = useQuery(useTRPC().models.inputs.queryOptions({ catalogId, urn: model.urn }));
  const [pairing, setPairing] = useState<InputView | null>(null);
  return (
    <div className="border-t">
      <Loaded query={query}>
        {(inputs) => (
          <Capped items={inputs} max={25}>
            {(shown) => (
              <Table
                label={`Inputs of ${model.name}`}
                header={['Input', 'Source', 'Matched', 'Side', 'Compared with its pair']}
              >
                {shown.map((input) => (
                  <tr key={input.urn}>
                    <td>
                      <Link
                        href={routes.asset(input.urn)}
                        prefetch={false}
                        className="font-medium hover:underline"
                      >
                        {input.name}
                      </Link>
                    </td>
                    <td>
                      {input.sources.map((source) => (
                        <Link
                          key={placeKey(source)}
                          href={routes.lineage(source)}
                          prefetch={false}
                          className="block hover:underline"
                        >
                          {source.name}
                        </Link>
                      ))}
                      {input.sources.length === 0 && <span className="text-muted">No known source</span>}
                    </td>
                    <td className="whitespace-nowrap">
                      {input.sources.length > 0 && (
                        <Chip tone={input.tier === 'dataset' ? 'medium' : 'neutral'} className="max-w-none">
                          {TIERS[input.tier]}
                        </Chip>
                      )}
                    </td>
                    <td className="whitespace-nowrap text-muted">
                      {capitalize(input.side ?? (input.isFeature ? 'unknown' : 'training'))}
                    </td>
                    <td>
                      <Comparison input={input} onPair={() => setPairing(input)} />
                    </td>
                  </tr>
                ))}
              </Table>
            )}
          </Capped>
        )}
      </Loaded>
      {pairing && (
        <PairDialog initial={{ [pairing.side ?? 'offline']: pairing.urn }} onClose={() => setPairing(null)} />
      )}
    </div>
  );
}

function Comparison({
  input: { name, skew, partner },
  onPair,
}: {
  input: InputView;
  onPair(): void;
}): ReactNode {
  if (skew === null) return <span className="text-muted">Only features are paired.</span>;
  if (!partner) {
    return (
      <Button needs="approve" aria-label={`Pair ${name} with…`} className="-my-1" onClick={onPair}>
        Pair with…
      </Button>
    );
  }
  const other = `${partner.name}${partner.isDeclared ? ' (declared)' : ''}`;
  if (skew === 'agrees' || skew === 'differs') {
    return (
      <>
        <Chip tone={skew === 'agrees' ? 'good' : 'high'}>{capitalize(skew)}</Chip>{' '}
        <span className="text-muted">{other}</span>
      </>
    );
  }
  return (
    <>
      <Chip tone="medium">Not checked</Chip>{' '}
      <span className="text-muted">
        {other}. It has {DOUBTS[skew]}
      </span>
    </>
  );
}
