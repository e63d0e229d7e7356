import { useHotkeys } from 'react-hotkeys-hook';

/** A single-key shortcut of a page. It stays out of the way of text fields and dialogs. */
export function useShortcut(keys: string, action: () => void): void {
  useHotkeys(
    keys,
    (event) => {
      event.preventDefault();
      action();
    },
    {
      useKey: true,
      // `/` and `?` need Shift on some keyboards.
      ignoreModifiers: true,
      enableOnFormTags: true,
      ignoreEventWhen: ({ target, ctrlKey, metaKey, altKey }) =>
        ctrlKey ||
        metaKey ||
        altKey ||
        // A dialog loses the focus when its button is disabled.
        document.querySelector('[role=dialog]') !== null ||
        (target instanceof Element &&
          target.closest('input:not([type=checkbox]), textarea, select, [role=dialog]') !== null),
    },
  );
}
