import clsx from 'clsx';
import { Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { useShortcut } from './use-shortcut';

interface UrlInputProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  label: string;
  value: string;
  onChange(text: string): void;
}

/**
 * For a field whose text is kept in the URL. While it has the focus it shows what was typed, because the
 * router may put an older URL back, and the next key would be added to that.
 */
export function useTypedText(): [string | null, (text: string | null) => void] {
  const [typed, setTyped] = useState<string | null>(null);
  useEffect(() => {
    const followUrl = (): void => setTyped(null);
    window.addEventListener('popstate', followUrl);
    return () => window.removeEventListener('popstate', followUrl);
  }, []);
  return [typed, setTyped];
}

export function UrlInput({ label, value, onChange, ...input }: UrlInputProps): ReactNode {
  const [typed, setTyped] = useTypedText();
  // If an older URL were left standing, the field would show a search that the list ignores.
  const resend = useEffectEvent(onChange);
  useEffect(() => {
    if (typed !== null && typed !== value) resend(typed);
  }, [typed, value]);
  return (
    <input
      aria-label={label}
      placeholder={label}
      value={typed ?? value}
      onBlur={() => setTyped(null)}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(target.value);
      }}
      {...input}
    />
  );
}

/** A page's search field, which `/` focuses. */
export function SearchBox({ className, ...input }: UrlInputProps): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  useShortcut('/', () => field.current?.select());
  return (
    <div className={clsx('relative flex items-center', className)}>
      <Search className="pointer-events-none absolute left-2 text-muted" />
      <UrlInput
        ref={field}
        type="search"
        maxLength={200}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        className="h-7 w-full rounded-md border pr-2 pl-7 text-ink"
        {...input}
      />
    </div>
  );
}
