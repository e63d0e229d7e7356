import { type KeyboardEvent, useEffect, useEffectEvent, useState } from 'react';

interface Search {
  text: string;
  /** The values of the options on show, which may still be those of an earlier text. */
  values: readonly string[];
  /** The options answer `text`. */
  isCurrent: boolean;
  onChoose(value: string): void;
}

interface CommandProps {
  shouldFilter: false;
  value: string;
  onValueChange(value: string): void;
  onKeyDown(event: KeyboardEvent): void;
}

/**
 * Props for a `Command` whose options come from the server. An Enter that comes before the answer waits for it,
 * and then chooses its first option. Typing on withdraws it.
 */
export function useSearchChoice({ text, values, isCurrent, onChoose }: Search): CommandProps {
  const [highlight, setHighlight] = useState<{ text: string; value: string } | null>(null);
  const [enteredText, setEnteredText] = useState<string | null>(null);
  const [first = ''] = values;

  const choose = useEffectEvent(() => first && onChoose(first));
  useEffect(() => {
    if (enteredText === null || (enteredText === text && !isCurrent)) return;
    setEnteredText(null);
    if (enteredText === text) choose();
  }, [enteredText, text, isCurrent]);

  return {
    shouldFilter: false,
    value: highlight?.text === text && values.includes(highlight.value) ? highlight.value : first,
    // cmdk highlights the first row at each key, and a row of the old list must not carry that into the new one.
    onValueChange: (value) => setHighlight(isCurrent ? { text, value } : null),
    onKeyDown(event) {
      if (event.key !== 'Enter' || event.nativeEvent.isComposing || isCurrent) return;
      event.preventDefault();
      setEnteredText(text);
    },
  };
}
