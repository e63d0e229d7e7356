import { constants } from 'node:os';
import { LineamentError, messageOf } from '@/engine/base/errors';

const CAUSES = new Map([
  ['ENOENT', 'does not exist'],
  ['ENOTDIR', 'does not exist: part of its path is a file'],
  ['EACCES', 'cannot be opened: permission denied'],
  ['EPERM', 'cannot be opened: permission denied'],
  ['EROFS', 'is on a read-only file system'],
  ['EISDIR', 'is a folder, not a file'],
  ['EEXIST', 'is a file, not a folder'],
  ['EBUSY', 'is in use or is a mount point, so it cannot be replaced'],
  ['ELOOP', 'is a loop of symbolic links'],
  ['ENAMETOOLONG', 'is too long for a file name'],
]);

/** DuckDB, Postgres and git pass on only the system's words, and Node 20 has no code for a quota. */
const DISK_FAILURES = [
  { code: 'ENOSPC', words: /no space left on device/i, cause: 'the disk is full' },
  { code: 'EDQUOT', words: /quota exceeded/i, cause: "this account's disk quota is used up" },
  { code: 'EFBIG', words: /file too large/i, cause: 'the limit on the size of a file has been reached' },
  { code: 'EIO', words: /(input\/output|i\/o) error/i, cause: 'the disk reports a fault' },
] as const;

/** Why the disk refused, if that is what the error says. */
export function diskFailureOf(error: unknown): string | undefined {
  if (error instanceof LineamentError) return undefined;
  const errno = (error as NodeJS.ErrnoException | null)?.errno;
  return DISK_FAILURES.find(({ code, words }) =>
    errno === undefined ? words.test(messageOf(error)) : errno === -constants.errno[code],
  )?.cause;
}

/** A failure of the disk as a sentence about `subject`. Any other error comes back as it is. */
export function inDiskTerms(error: unknown, subject?: string): unknown {
  if (!(error instanceof Error) || error instanceof LineamentError) return error;
  const { code, path, dest, syscall } = error as NodeJS.ErrnoException & { dest?: string };
  // Prisma wraps the embedded database's sentence in an error of its own, under a heading.
  if (code === 'unavailable') return new LineamentError(code, error.message.split('\n').at(-1) ?? '');
  const cause = diskFailureOf(error);
  if (!cause) return error;
  const verb = syscall === 'read' ? 'read' : 'written';
  return new LineamentError(
    'unavailable',
    `${subject ?? dest ?? path ?? 'A file'} could not be ${verb}: ${cause}.`,
  );
}

/** Rethrows a file system error in the user's terms. */
export function explainFileError(path: string, error: unknown): never {
  const cause = CAUSES.get((error as NodeJS.ErrnoException).code ?? '');
  throw cause ? new LineamentError('bad-input', `${path} ${cause}.`) : inDiskTerms(error, path);
}
