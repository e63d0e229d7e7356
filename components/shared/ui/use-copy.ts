import { useNotify } from './toast';

/** Returns a function that copies text, and says so. `what` completes "Copied …". */
export function useCopy(): (text: string, what: string) => Promise<void> {
  const notify = useNotify();
  return async (text, what) => {
    try {
      await navigator.clipboard.writeText(text);
      notify({ text: `Copied ${what}.` });
    } catch {
      notify({ text: `The browser could not copy ${what}. Copy it from here: ${text}`, isError: true });
    }
  };
}
