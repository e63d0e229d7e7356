import { existsSync } from 'node:fs';
import { LineamentError } from '@/engine/base/errors';
import { count } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import { prefillInventory } from '@/engine/change/inventory';
import { DETECTORS } from '@/engine/detectors';
import type { Platform } from '@/engine/policy/change-policy';
import { editPolicyText, type PolicyEdit } from '@/engine/policy/edit-policy-text';
import { DEFAULT_POLICY, type Policy } from '@/engine/policy/policy';
import { formatPolicy } from '@/engine/policy/policy-text';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import { faultsOfRules } from '@/engine/routing/rule-faults';
import { saveFile } from '@/server/measure/save-file';
import { loadCatalog, loadStore } from '../load';
import { EXIT, type Outcome } from '../outcome';
import { isConsoleUrl, readPolicy } from '../policy-file';
import { readText } from '../read-text';
import { printLines } from '../reporters/change-text';
import { jsonReport } from '../reporters/json';
import { warn } from '../terminal';

export interface PolicyOptions {
  policy?: string;
  from?: string[];
  validate?: boolean;
  inventory?: boolean;
  add?: string[];
  remove?: string[];
  set?: string[];
  suppress?: string;
  force?: string;
  asset?: string;
  column?: string;
  other?: string;
  reason?: string;
  until?: string;
  format: 'text' | 'json';
}

export async function runPolicy(options: PolicyOptions): Promise<Outcome> {
  if (options.from && options.policy !== undefined && !options.inventory)
    throw new LineamentError('bad-input', '--from and --policy go together only with --inventory.');
  const edits = editsOf(options);
  const platforms = options.inventory ? await newPlatforms(options) : [];
  if (options.policy !== undefined)
    edits.push(
      ...platforms.map(
        (platform): PolicyEdit => ({ action: 'add', key: 'platforms', value: JSON.stringify(platform) }),
      ),
    );
  if (edits.length > 0) await editFile(options.policy, edits);
  const found = await effectivePolicy(options);
  const policy =
    options.policy === undefined ? { ...found, platforms: [...found.platforms, ...platforms] } : found;
  const unknown = policy.exceptions.find(({ detector }) => !DETECTORS.some(({ name }) => name === detector));
  if (unknown && options.validate) throw unknownDetector(unknown.detector);
  const [fault] = faultsOfRules(policy.routing.rules, DETECTORS);
  if (fault && options.validate) throw new LineamentError('bad-input', fault);

  const exitCode = EXIT.ok;
  if (options.format === 'json')
    return { output: jsonReport(options.validate ? { valid: true } : policy), exitCode };
  if (options.validate) return { output: ['The policy is valid.\n'], exitCode };
  if (options.inventory && options.policy !== undefined)
    return { output: inventoryText(policy, options.policy), exitCode };
  if (edits.length > 0) return { output: [`Saved ${printable(options.policy ?? '')}.\n`], exitCode };
  return { output: [formatPolicy(policy).split('\n').map(printable).join('\n')], exitCode };
}

/** What the catalog shows and the policy does not list yet. */
async function newPlatforms({ from, policy }: PolicyOptions): Promise<Platform[]> {
  if (!from) throw new LineamentError('bad-input', '--inventory needs --from, the catalog to take it from.');
  const file = policy !== undefined && existsSync(policy) ? await readPolicy(policy) : null;
  const { catalog, storedPolicy } = await loadCatalog(from);
  const listed = (policy === undefined ? storedPolicy() : file)?.platforms ?? [];
  const added = prefillInventory(catalog, listed).slice(listed.length);
  if (added.length + listed.length === 0)
    throw new LineamentError('bad-input', 'That catalog holds no assets.');
  return added;
}

function inventoryText({ platforms }: Policy, path: string): string[] {
  return printLines([
    `${path} lists ${count(platforms.length, 'platform')}:`,
    ...platforms.map(
      ({ name, connected, expectedAssets }) =>
        `  ${name}: ${connected ? 'connected' : 'not connected'}${expectedAssets === undefined ? '' : `, ${count(expectedAssets, 'asset')}`}`,
    ),
    'A catalog cannot show a platform that it has never seen. Add each that reads your data:',
    `  lineament policy --policy ${path} --add 'platforms={name: tableau, connected: false}'`,
  ]);
}

async function effectivePolicy({ policy, from }: PolicyOptions): Promise<Policy> {
  if (policy !== undefined) return readPolicy(policy);
  const stored = from && takeStoredPolicy((await loadStore(from)).store)();
  if (from && !stored) warn('No policy is stored in that catalog, so the defaults apply.');
  return stored ?? DEFAULT_POLICY;
}

function editsOf(options: PolicyOptions): PolicyEdit[] {
  const edits = (['set', 'remove', 'add'] as const).flatMap((action) =>
    (options[action] ?? []).map((pair): PolicyEdit => {
      const at = pair.indexOf('=');
      if (at === -1) throw new LineamentError('bad-input', `--${action} takes KEY=VALUE, not "${pair}".`);
      return { action, key: pair.slice(0, at).trim(), value: pair.slice(at + 1) };
    }),
  );
  const { suppress, force, asset, column, other, reason, until } = options;
  const detector = suppress ?? force;
  if (detector === undefined) {
    if ((asset ?? column ?? other ?? reason ?? until) === undefined) return edits;
    throw new LineamentError('bad-input', 'An exception needs --suppress or --force, with its detector.');
  }
  if (!DETECTORS.some(({ name }) => name === detector)) throw unknownDetector(detector);
  if (!asset?.trim() || !reason?.trim())
    throw new LineamentError('bad-input', 'An exception needs --asset and --reason.');
  const action = suppress === undefined ? 'force' : 'suppress';
  return [
    ...edits,
    { action: 'except', exception: { action, detector, asset, column, other, reason, until } },
  ];
}

function unknownDetector(name: string): LineamentError {
  const names = DETECTORS.map((detector) => detector.name).join(', ');
  return new LineamentError('bad-input', `No detector is called "${name}". There are ${names}.`);
}

/** The file is replaced in one step, so that a failure leaves it as it was. */
async function editFile(path: string | undefined, edits: PolicyEdit[]): Promise<void> {
  if (path === undefined)
    throw new LineamentError(
      'bad-input',
      'Give the file to edit as --policy. It is created if it is missing.',
    );
  if (isConsoleUrl(path))
    throw new LineamentError(
      'bad-input',
      "A console's policy is edited in the console. Give a file to edit.",
    );
  const exists = existsSync(path);
  const text = exists ? await readText(path) : '';
  const edited = editPolicyText(text, path, edits, /\.json$/i.test(path));
  await saveFile(path, [edited]);
}
