import { NO_ANSWER } from '@/components/shared/api/trpc';

/** Sends the files to the console one by one, and returns their ids. */
export async function uploadFiles(
  files: readonly File[],
  onProgress: (fraction: number) => void,
  signal: AbortSignal,
): Promise<string[]> {
  const total = files.reduce((bytes, { size }) => bytes + size, 0) || 1;
  const ids: string[] = [];
  let sent = 0;
  for (const file of files) {
    ids.push(await upload(file, (bytes) => onProgress((sent + bytes) / total), signal));
    sent += file.size;
  }
  return ids;
}

/** XMLHttpRequest, because fetch reports no progress of an upload. */
function upload(file: File, onProgress: (bytes: number) => void, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const fail = (cause: string): void => reject(new Error(`${file.name} could not be uploaded. ${cause}`));
    request.open('POST', `/api/uploads?${new URLSearchParams({ name: file.name })}`);
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded }) => onProgress(loaded);
    request.onload = () =>
      request.status === 201 ? resolve(request.response.id) : fail(request.response?.error ?? '');
    request.onerror = () => fail(`If it is a folder, choose the files in it. Otherwise: ${NO_ANSWER}`);
    request.onabort = () => fail('It was cancelled.');
    signal.addEventListener('abort', () => request.abort());
    request.send(file);
  });
}
