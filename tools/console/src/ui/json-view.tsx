import { stringifyJson } from '@toolyard/json';
import { type ReactNode, useMemo } from 'react';
import { CopyButton } from './copy.tsx';

const token = /("[^"\\]*(?:\\.[^"\\]*)*":?|-?\d[\d.e+-]*|true|false|null)/;
// Beyond this, an element for each token would stall the page.
const maxColouredLength = 50_000;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

function kindOf(text: string) {
  if (!text.startsWith('"')) return 'literal';
  return text.endsWith(':') ? 'key' : 'string';
}

function colour(text: string): ReactNode {
  if (text.length > maxColouredLength) return text;
  return text.split(token).map((piece, index) =>
    index % 2 === 0 ? (
      piece
    ) : (
      <span key={index} className={kindOf(piece)}>
        {piece}
      </span>
    ),
  );
}

export function CodeBlock(props: { label: string; text: string; children?: ReactNode }): ReactNode {
  const { label, text, children = text } = props;
  return (
    <figure className="code-block">
      <figcaption>
        {label}
        <CopyButton text={text} what={label.toLowerCase()} />
      </figcaption>
      <pre tabIndex={0}>{children}</pre>
    </figure>
  );
}

export function JsonView({ label, value }: { label: string; value: unknown }): ReactNode {
  return useMemo(() => {
    // Escaped, a character that reorders text cannot make an approver misread an argument.
    const text = stringifyJson(value, { indent: 2 }).replace(/\p{Bidi_Control}/gu, escaped);
    return (
      <CodeBlock label={label} text={text}>
        {colour(text)}
      </CodeBlock>
    );
  }, [label, value]);
}
