import { LineamentError } from '@/engine/errors';

const CAUSES = new Map([
  ['ENOENT', 'does not exist'],
  ['ENOTDIR', 'does not exist: part of its path is a file'],
  ['EACCES', 'cannot be opened: permission denied'],
  ['EPERM', 'cannot be opened: permission denied'],
  ['EROFS', 'is on a read-only file system'],
  ['EISDIR', 'is a folder, not a file'],
  ['EEXIST', 'is a file, not a folder'],
  ['ELOOP', 'is a loop of symbolic links'],
  ['ENAMETOOLONG', 'is too long for a file name'],
]);

/** Rethrows a file system error in the user's terms. */
export function explainFileError(path: string, error: unknown): never {
  const cause = CAUSES.get((error as NodeJS.ErrnoException).code ?? '');
  throw cause ? new LineamentError('bad-input', `${path} ${cause}.`) : error;
}
