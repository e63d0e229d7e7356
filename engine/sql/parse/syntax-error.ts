import type { Token } from '../tokens';

export const PARSE_ERROR = 'Parse error';

/** A statement that cannot be read. `token` is where the trouble is. */
export class SqlSyntaxError extends Error {
  constructor(
    message: string,
    readonly token?: Token,
  ) {
    super(message);
  }
}
