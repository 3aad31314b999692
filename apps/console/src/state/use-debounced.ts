import { useEffect, useState } from 'react';

/** The value, once it has stopped changing. */
export function useDebounced<Value>(value: Value, delayMs: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}

/** An input's text, which follows `value` and reaches `onSettled` once the user pauses. */
export function useTypedValue(value: string, onSettled: (text: string) => void): [string, (text: string) => void] {
  const [typed, setTyped] = useState<{ text: string; onSettled: (text: string) => void }>();
  useEffect(() => {
    if (!typed) return;
    const timer = setTimeout(() => {
      typed.onSettled(typed.text);
      setTyped(undefined);
    }, 200);
    return () => clearTimeout(timer);
  }, [typed]);
  return [typed?.text ?? value, (text) => setTyped({ text, onSettled })];
}
