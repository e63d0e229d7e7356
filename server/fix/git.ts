import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { LineamentError } from '@/engine/base/errors';

import { projectEnvironment } from './project-environment';

interface GitOptions {
  input?: string;
  env?: Record<string, string>;
}

/** Runs git in a folder and returns what it prints. It never prompts, and never refreshes the index in passing. */
export async function git(
  folder: string,
  args: readonly string[],
  { input = '', env }: GitOptions = {},
): Promise<string> {
  const child = spawn('git', ['-C', folder, ...args], {
    env: projectEnvironment({ GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', ...env }),
  });
  // A command that fails may never read its input.
  child.stdin.on('error', () => {}).end(input);
  const [output, complaint, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]).catch(() => {
    throw new LineamentError('bad-input', 'git was not found. Install it, or take the fix as a patch.');
  });
  if (code === 0) return output.trimEnd();
  throw new GitError(`git ${args[0]} failed. ${complaint.replace(/(?<=:\/\/)[^/@\s]+@/g, '').trim()}`);
}

/** Null where git refuses, as it does for a name that does not exist. */
export function askGit(folder: string, args: readonly string[]): Promise<string | null> {
  return git(folder, args).catch((error) => {
    if (error instanceof GitError) return null;
    throw error;
  });
}

class GitError extends LineamentError {
  constructor(message: string) {
    super('refused', message);
  }
}
