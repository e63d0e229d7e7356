import { type RefObject, useLayoutEffect, useState } from 'react';
import type { Size } from './geometry';
import { isNarrow } from './layout';

/** The bars above and below the graph. Their real height depends on the picture, so it cannot decide it. */
const BARS = 72;
/** For a graph in a page that scrolls. */
const IN_PAGE = { shareOfWindow: 0.64, minHeight: 560, stackHeight: 900 };

/** The most space that the graph in this element may take. Null until it has been measured. */
export function useRoom(element: RefObject<HTMLElement | null>, fitsContent: boolean): Size | null {
  const [room, setRoom] = useState<Size | null>(null);
  useLayoutEffect(() => {
    const holder = element.current;
    if (!holder) return;
    const measure = (): void => {
      const size = { width: holder.clientWidth, height: holder.clientHeight - BARS };
      // It is hidden, as behind a phone's menu.
      if (size.width === 0) return;
      if (isNarrow(size)) size.height = IN_PAGE.stackHeight;
      else if (fitsContent) size.height = Math.max(IN_PAGE.minHeight, innerHeight * IN_PAGE.shareOfWindow);
      setRoom((known) => (known?.width === size.width && known.height === size.height ? known : size));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(holder);
    return () => observer.disconnect();
  }, [element, fitsContent]);
  return room;
}
