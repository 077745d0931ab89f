import { type ReactNode, useEffect, useReducer } from 'react';
import { formatMoment, formatRelative } from './format.ts';

export function Time({ at }: { at: string }): ReactNode {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, 30_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={at} title={formatMoment(at)}>
      {formatRelative(Date.parse(at) - Date.now())}
    </time>
  );
}
