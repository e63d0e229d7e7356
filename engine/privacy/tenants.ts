import { singular, wordSet, wordsOf } from '@/engine/base/words';
import type { Catalog } from '@/engine/catalog/types';

const MEMBERS = wordSet('customer employee member patient student user');
const LETTING = /lease|landlord|tenancy|tenancies|(^|[^a-z])rent/i;
const TENANT_KEY = /^tenant[_ ]?(id|key|uuid)$/i;
const HUMAN = /(first|last|full|given|sur)[_ ]?name|birth|^dob$/i;

/** Whether a `tenant` is one of the organisations that share a database, and not somebody who rents a flat. */
export function hasTenantOrganisations({ assets }: Catalog): boolean {
  const headOf = (name: string): string => singular(wordsOf(name).at(-1) ?? '');
  const scoped = assets.filter(({ columns }) => columns.some(({ name }) => TENANT_KEY.test(name)));
  return (
    scoped.some(({ name }) => MEMBERS.has(headOf(name))) &&
    !scoped.some(({ name }) => LETTING.test(name)) &&
    !assets.some(
      ({ name, columns }) => headOf(name) === 'tenant' && columns.some((one) => HUMAN.test(one.name)),
    )
  );
}
