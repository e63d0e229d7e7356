import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import type { Finding } from '@/engine/findings/finding';
import type { ScanResult } from '@/engine/scan/scan';

/** By an id or the start of one. */
export function findFinding({ findings, setAside }: ScanResult, reference: string): Finding {
  const wanted = reference.trim().toLowerCase();
  const isNamed = ({ id, aliasIds }: Finding): boolean =>
    wanted !== '' && [id, ...aliasIds].some((one) => one.startsWith(wanted));
  const matches = findings.filter(isNamed);
  if (matches.length > 1)
    throw new LineamentError(
      'ambiguous',
      `${count(matches.length, 'finding')} have an id that starts "${reference}".`,
    );
  if (matches[0]) return matches[0];
  const hidden = setAside.find(({ finding }) => isNamed(finding));
  throw new LineamentError(
    'not-found',
    hidden
      ? `The policy sets that finding aside: ${hidden.reason}`
      : `No finding has the id "${reference}". An id comes from a scan of the same source, baseline and policy.`,
  );
}
