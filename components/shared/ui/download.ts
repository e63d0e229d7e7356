/** The browser needs the address until it has started to save the file. */
const REVOKE_AFTER_MS = 60_000;

export function downloadFile(fileName: string, content: BlobPart, type = 'text/plain'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = fileName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_AFTER_MS);
}

/** The byte order mark makes Excel read the file as UTF-8. */
export function downloadCsv(fileName: string, csv: string): void {
  downloadFile(fileName, `\ufeff${csv}`, 'text/csv');
}
