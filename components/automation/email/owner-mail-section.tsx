import { useMutation, useQuery } from '@tanstack/react-query';
import { UserRoundX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { SettingRow } from '@/components/automation/setting-row';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { EMAIL_ROUTE } from '@/components/shared/routes';
import { Button, ButtonLink } from '@/components/shared/ui/button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { Field } from '@/components/shared/ui/field';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { useSession } from '@/components/shared/use-session';
import { Choice, Choices } from '@/components/team/choice';
import { count, eitherOf } from '@/engine/base/prose';
import type { OwnerMailTerms, OwnerMailView } from '@/server/automation/mail/owner-mail';

type Owners = OwnerMailView['owners'];

const domainOf = (address: string): string => address.split('@')[1] ?? '';
const within = (owners: Owners, domains: string[]): Owners =>
  owners.filter(({ address }) => domains.includes(domainOf(address)));

export function OwnerMailSection(): ReactNode {
  const trpc = useTRPC();
  const { catalogId } = useCatalog();
  const [isEditing, setIsEditing] = useState(false);
  const query = useQuery(trpc.mail.owners.queryOptions({ catalogId }));
  const lacksServer = useQuery(trpc.mail.server.queryOptions()).data === null;
  const set = useMutation(trpc.mail.setOwners.mutationOptions());
  return (
    <Section title="Owners with no account">
      <Loaded query={query}>
        {(view) => (
          <div className={BOX_CLASS}>
            <SettingRow icon={UserRoundX} {...describe(view, lacksServer)}>
              {view.terms && (
                <Button
                  look="ghost"
                  disabled={set.isPending}
                  onClick={() => set.mutate({ catalogId, terms: null })}
                >
                  Stop emailing them
                </Button>
              )}
              {!view.isLimited &&
                (lacksServer ? (
                  <ButtonLink href={EMAIL_ROUTE}>Set up a mail server</ButtonLink>
                ) : (
                  <Button onClick={() => setIsEditing(true)}>
                    {view.terms ? 'Choose who' : 'Email them'}
                  </Button>
                ))}
            </SettingRow>
            {isEditing && <OwnerMailDialog view={view} onClose={() => setIsEditing(false)} />}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function describe(
  { terms, isLimited, owners }: OwnerMailView,
  lacksServer: boolean,
): { isOn: boolean; title: string; lines: string[] } {
  const off = (line: string): ReturnType<typeof describe> => ({
    isOn: false,
    title: 'They get no email',
    lines: [line],
  });
  if (isLimited)
    return off('This catalog is limited to chosen members, and somebody with no account cannot be one.');
  if (!terms || lacksServer)
    return off(
      `${count(owners.length, 'owner of open findings has', 'owners of open findings have')} an address, but no account.`,
    );
  const reached = within(owners, terms.domains).filter(({ address }) => !terms.excluded.includes(address));
  return {
    isOn: true,
    title: `Owners at ${eitherOf(terms.domains)} get their own findings`,
    lines: [
      `That reaches ${reached.length} of the ${count(owners.length, 'owner')} with open findings and no account.`,
    ],
  };
}

function OwnerMailDialog({ view, onClose }: { view: OwnerMailView; onClose(): void }): ReactNode {
  const { catalogId } = useCatalog();
  const ownDomain = domainOf(useSession().person?.email ?? '');
  const [typed, setTyped] = useState(view.terms?.domains.join(', ') ?? ownDomain);
  const [excluded, setExcluded] = useState(view.terms?.excluded ?? []);
  const save = useMutation(useTRPC().mail.setOwners.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }));
  const terms: OwnerMailTerms = {
    domains: typed
      .toLowerCase()
      .split(/[\s,;@]+/)
      .filter(Boolean),
    excluded,
  };
  const owners = within(view.owners, terms.domains);
  return (
    <FormDialog
      title="Email owners who have no account"
      description="Each gets the new findings on the assets that they own, and the digest of those that are due. The emails name tables and columns, and say what to do."
      onClose={onClose}
      onSubmit={() => save.mutate({ catalogId, terms })}
      error={save.error}
      submitLabel="Save"
      isDisabled={save.isPending}
    >
      <Field
        required
        label="Only addresses at"
        placeholder="example.com, example.org"
        hint="Whoever can edit the catalog can name any address as an owner, so give only your own domains."
        value={typed}
        onChange={setTyped}
      />
      {owners.length === 0 ? (
        <p className="text-muted">No owner of an open finding has such an address today.</p>
      ) : (
        <Choices legend="Who that is today">
          {owners.map(({ address, findings }) => (
            <Choice
              key={address}
              type="checkbox"
              label={address}
              meaning={count(findings, 'open finding')}
              checked={!excluded.includes(address)}
              onChange={({ target }) =>
                setExcluded(
                  target.checked ? excluded.filter((one) => one !== address) : [...excluded, address],
                )
              }
            />
          ))}
        </Choices>
      )}
    </FormDialog>
  );
}
