export function downloadFile(fileName: string, content: BlobPart, type = 'text/plain'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** The byte order mark makes Excel read the file as UTF-8. */
export function downloadCsv(fileName: string, csv: string): void {
  downloadFile(fileName, `\ufeff${csv}`, 'text/csv');
}
