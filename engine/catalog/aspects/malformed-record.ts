/** One record cannot be used. The reader counts it and goes on. */
export class MalformedRecord extends Error {
  override readonly name = 'MalformedRecord';
}
