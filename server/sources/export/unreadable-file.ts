/** The file as a whole cannot be read. The message completes a sentence that starts with the file's name. */
export class UnreadableFile extends Error {
  override readonly name = 'UnreadableFile';
}
