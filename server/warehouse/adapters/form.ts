import { LineamentError } from '@/engine/base/errors';

export interface FormField {
  name: string;
  label: string;
  hint?: string;
  placeholder?: string;
  isOptional?: boolean;
  /** It is masked, and taken exactly as it was typed. */
  isSecret?: boolean;
  /** It takes several lines, as a key or a certificate does. */
  isLong?: boolean;
  /** The first is the default. */
  choices?: readonly { value: string; label: string }[];
}

export interface SignIn {
  name: string;
  label: string;
  hint?: string;
  fields: readonly FormField[];
}

/** What the console asks for. It is plain data, which is sent to the page. */
export interface ConnectionForm {
  /** What keeps the warehouse safe from writes, or what its user should do about that. */
  note: string;
  fields: readonly FormField[];
  /** The first is the default. Empty where there is no login. */
  signIns: readonly SignIn[];
}

export const CA_FILE: FormField = {
  name: 'caFile',
  label: 'CA certificate file',
  hint: 'On the machine that runs this console, if a private authority signed the certificate.',
  isOptional: true,
};

export const PASSWORD: FormField = { name: 'password', label: 'Password', isSecret: true };

/** The password is optional, since a server may trust its network. */
export const USER_AND_PASSWORD: SignIn = {
  name: 'password',
  label: 'Password',
  fields: [
    { name: 'user', label: 'User' },
    { ...PASSWORD, isOptional: true },
  ],
};

/** By the names of the fields. One that was left empty is absent. */
export type FormValues = Readonly<Partial<Record<string, string>>>;

/** The values of the form's fields and of the chosen sign-in's, and no others. */
export function readForm(form: ConnectionForm, signIn: string | null, given: FormValues): FormValues {
  const chosen = form.signIns.find(({ name }) => name === signIn);
  if (!chosen && form.signIns.length > 0) throw new LineamentError('bad-input', 'Choose a way to sign in.');
  const entries = [...form.fields, ...(chosen?.fields ?? [])].flatMap((field) => {
    const { name, label, isSecret, isOptional, choices } = field;
    const value = (isSecret ? given[name] : given[name]?.trim()) || choices?.[0]?.value;
    if (!value && !isOptional) throw new LineamentError('bad-input', `${label} is missing.`);
    if (choices && !choices.some((choice) => choice.value === value))
      throw new LineamentError('bad-input', `${label} must be one of its choices.`);
    return value ? [[name, value]] : [];
  });
  return Object.fromEntries(entries);
}

/** `scheme://user:password@host:port/path`, with every other value as a setting after the `?`. */
export function writeUrl(scheme: string, values: FormValues): string {
  const { user = '', password, host = '', port, path, ...settings } = values;
  if (!/^([\w.-]+|\[[\da-f:]+\])$/i.test(host))
    throw new LineamentError('bad-input', 'Give the name of the server alone, with no scheme, port or path.');
  if (port && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65_535))
    throw new LineamentError('bad-input', 'The port must be a number from 1 to 65535.');
  const encoded = (mark: string, part?: string): string => (part ? mark + encodeURIComponent(part) : '');
  const login = encoded('', user) + encoded(':', password);
  const query = new URLSearchParams(
    Object.entries(settings).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  ).toString();
  return `${scheme}://${login && `${login}@`}${host}${encoded(':', port)}${encoded('/', path)}${query && `?${query}`}`;
}
