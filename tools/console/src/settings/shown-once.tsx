import type { ReactNode } from 'react';
import { CodeBlock } from '../ui/json-view.tsx';

export function ShownOnce({ label, secret }: { label: string; secret: string }): ReactNode {
  return (
    <>
      <div>
        <h2>Copy it now</h2>
        <p className="muted">It is shown this once. Keep it on your servers.</p>
      </div>
      <CodeBlock label={label} text={secret} />
    </>
  );
}
