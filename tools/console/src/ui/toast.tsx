import { AlertIcon, CheckCircleFillIcon } from '@primer/octicons-react';
import { type ReactNode, useEffect, useState } from 'react';

interface Toast {
  id: number;
  message: string;
  tone: 'success' | 'danger';
}

let show: ((toast: Toast) => void) | undefined;
let lastId = 0;

export function toast(message: string, tone: Toast['tone'] = 'success'): void {
  show?.({ id: ++lastId, message, tone });
}

export function Toasts(): ReactNode {
  const [toasts, setToasts] = useState<Toast[]>([]);
  useEffect(() => {
    show = (added) => {
      setToasts((shown) => [...shown.slice(-2), added]);
      const hide = () => setToasts((shown) => shown.filter((other) => other !== added));
      setTimeout(hide, added.tone === 'danger' ? 10_000 : 4000);
    };
  }, []);
  return (
    <div className="toasts" role="status">
      {toasts.map(({ id, message, tone }) => (
        <p key={id} className={tone}>
          {tone === 'danger' ? <AlertIcon /> : <CheckCircleFillIcon />}
          <span>{message}</span>
        </p>
      ))}
    </div>
  );
}
