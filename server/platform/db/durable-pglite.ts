import { fsyncSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { syncFolder } from '@/server/platform/disk';
import { diskFailureOf } from '@/server/platform/file-errors';

/** Must not return, since Postgres may be half way through a write. */
export type Crash = (error: unknown) => never;

type ModuleOptions = Parameters<NodeFS['init']>[1];

interface OpenFile {
  nfd: number;
  node: { name: string; mode: number };
}

/** What is used of Emscripten's bridge to Node's files. */
interface Bridge {
  stream_ops: {
    fsync?(file: OpenFile): number;
    write(file: OpenFile, bytes: Int8Array, offset: number, length: number, position: number): number;
  };
  realPath(node: OpenFile['node']): string;
  tryFSOperation<Result>(operation: () => Result): Result;
}

const START_PARAMS = [
  // `-F` turns fsync off, and Emscripten's fdatasync, which Postgres would choose, does nothing.
  ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
  ...['-c', 'wal_sync_method=fsync'],
  ...['-c', 'log_line_prefix='],
  // Everybody waits while a table is analyzed. This samples 3,000 of its rows, in place of 30,000.
  ...['-c', 'default_statistics_target=10'],
  // The socket ignores a connection's own options.
  ...['-c', 'TimeZone=UTC'],
];

const LAST_WORDS = /^(?:FATAL|PANIC): +(.*)/;

/**
 * PGlite with two things that a Postgres server has: a commit is on the disk before it is confirmed,
 * and a fatal error ends it. Left alone, PGlite syncs nothing, and runs on into locks that it still holds.
 */
export function openDurablePGlite(dataDir: string, crash: Crash): Promise<PGlite> {
  return PGlite.create({
    fs: new DurableFiles(dataDir, crash),
    startParams: START_PARAMS,
    onStderr(line) {
      const cause = LAST_WORDS.exec(line)?.[1];
      return cause === undefined ? false : crash(new Error(cause));
    },
  });
}

class DurableFiles extends NodeFS {
  constructor(
    dataDir: string,
    private readonly crash: Crash,
  ) {
    super(dataDir);
  }

  override init(pg: PGlite, options: ModuleOptions): ReturnType<NodeFS['init']> {
    return super.init(pg, {
      ...options,
      onAbort: () => this.crash(new Error('Postgres aborted')),
      preRun: [
        ...(options.preRun ?? []),
        ({ NODEFS, FS }) => this.extend(NODEFS as unknown as Bridge, FS.isDir),
      ],
    });
  }

  private extend(bridge: Bridge, isFolder: (mode: number) => boolean): void {
    const { tryFSOperation } = bridge;
    const { write } = bridge.stream_ops;
    // Postgres is not told of a failing disk: Emscripten would report an error that it has no number for as success.
    bridge.tryFSOperation = (operation) =>
      tryFSOperation(() => {
        try {
          return operation();
        } catch (error) {
          if (diskFailureOf(error)) this.crash(error);
          throw error;
        }
      });
    bridge.stream_ops.write = (file, bytes, offset, length, position) => {
      // The log repairs any torn file but this one. Its last byte is padding, and shows whether the rest will fit.
      if (file.node.name === 'pg_control') write(file, bytes, offset + length - 1, 1, position + length - 1);
      // A write that only partly fits gives no error. Writing the rest does.
      for (let done = 0; done < length; )
        done += write(file, bytes, offset + done, length - done, position + done);
      return length;
    };
    bridge.stream_ops.fsync = ({ nfd, node }) => {
      bridge.tryFSOperation(() => (isFolder(node.mode) ? syncFolder(bridge.realPath(node)) : fsyncSync(nfd)));
      return 0;
    };
  }
}
