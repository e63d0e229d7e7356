import { useEffect, useEffectEvent, useState } from 'react';

/** Takes files that are dropped anywhere on the page, and says whether some are being held over it. */
export function useFileDrop(onFiles: (files: File[]) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  const deliver = useEffectEvent(onFiles);
  useEffect(() => {
    const controller = new AbortController();
    const listen = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void =>
      window.addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes('Files')) return;
          // Otherwise the browser leaves the page to show the file.
          event.preventDefault();
          handle(event);
        },
        { signal: controller.signal },
      );
    listen('dragover', () => setIsOver(true));
    listen('dragleave', ({ relatedTarget }) => setIsOver(relatedTarget !== null));
    listen('drop', ({ dataTransfer }) => {
      setIsOver(false);
      deliver([...(dataTransfer?.files ?? [])]);
    });
    return () => controller.abort();
  }, []);
  return isOver;
}
