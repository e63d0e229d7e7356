import { useEffect, useEffectEvent, useRef } from 'react';

/** Calls back when a value changes, but not when it first loads. */
export function useOnChange(value: unknown, onChange: () => void): void {
  const previous = useRef(value);
  const notify = useEffectEvent(onChange);
  useEffect(() => {
    if (previous.current !== undefined && previous.current !== value) notify();
    previous.current = value;
  }, [value]);
}
