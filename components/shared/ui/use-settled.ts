import { useEffect, useState } from 'react';

/** A value once it has stopped changing for a moment. Under a new `subject` it is taken at once. */
export function useSettled<Value>(value: Value, delayMs: number, subject = ''): Value {
  const [settled, setSettled] = useState({ value, subject });
  useEffect(() => {
    const timer = setTimeout(() => setSettled({ value, subject }), delayMs);
    return () => clearTimeout(timer);
  }, [value, subject, delayMs]);
  return settled.subject === subject ? settled.value : value;
}
