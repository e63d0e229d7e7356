import type { QueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';

/**
 * The second click of a double click does nothing if the first began a mutation. After a quick answer it
 * would hit whatever has moved under the pointer, such as the next row's Approve.
 */
export function useDoubleClickGuard(client: QueryClient): void {
  useEffect(() => {
    let hasMutated = false;
    const guard = (click: MouseEvent): void => {
      // `detail` counts the clicks in a row. It is 0 for a key or a script.
      if (click.detail === 1) hasMutated = false;
      if (click.detail < 2 || !hasMutated) return;
      click.preventDefault();
      click.stopPropagation();
    };
    const unsubscribe = client.getMutationCache().subscribe(({ type }) => {
      hasMutated ||= type === 'added';
    });
    window.addEventListener('click', guard, { capture: true });
    return () => {
      unsubscribe();
      window.removeEventListener('click', guard, { capture: true });
    };
  }, [client]);
}
