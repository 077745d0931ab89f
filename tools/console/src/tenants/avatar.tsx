import type { Schemas } from '@toolyard/partner-client';
import type { CSSProperties, ReactNode } from 'react';

export function Avatar({ tenant: { ref, name } }: { tenant: Schemas['Tenant'] }): ReactNode {
  const hue = Array.from(ref).reduce(
    (sum, character) => (sum * 31 + character.codePointAt(0)! * 47) % 360,
    0,
  );
  const [initial] = name ?? ref;
  return (
    <span className="avatar" aria-hidden data-initial={initial} style={{ '--hue': hue } as CSSProperties} />
  );
}
