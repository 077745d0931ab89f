import { CheckIcon, CopyIcon } from '@primer/octicons-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { toast } from './toast.tsx';

interface Props {
  text: string;
  /** What it is, for the button's name. */
  what: string;
}

export function CopyButton({ text, what }: Props): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(setCopied, 1500, false);
  }
  return (
    <Button
      variant="quiet"
      icon={copied ? CheckIcon : CopyIcon}
      aria-label={copied ? 'Copied' : `Copy ${what}`}
      onClick={() =>
        void copy().catch(() => toast('The browser refused to copy. Select the text instead.', 'danger'))
      }
    />
  );
}

export function Copyable({ text, what }: Props): ReactNode {
  return (
    <span className="copyable">
      <code>{text}</code>
      <CopyButton text={text} what={what} />
    </span>
  );
}
