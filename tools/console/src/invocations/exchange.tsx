import type { Schemas } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { CodeBlock, JsonView } from '../ui/json-view.tsx';
import { Notice } from '../ui/states.tsx';

type Invocation = Schemas['Invocation'];

/** What was sent and what came back. */
export function Exchange({ invocation }: { invocation: Invocation }): ReactNode {
  const { error, status, result } = invocation;
  return (
    <>
      {error && (
        <Notice tone={status === 'failed' ? 'danger' : status === 'unknown' ? 'warning' : 'neutral'}>
          {error.detail} <code>{error.code}</code>
        </Notice>
      )}
      <div className="exchange">
        {invocation.arguments ? (
          <JsonView label="Arguments" value={invocation.arguments} />
        ) : (
          <Notice tone="neutral">Its arguments have been erased.</Notice>
        )}
        {result && <Result result={result} />}
      </div>
    </>
  );
}

function Result({ result }: { result: Schemas['ToolResult'] }) {
  const { content, structured_content } = result;
  if (structured_content != null) return <JsonView label="Result" value={structured_content} />;
  if (content.length > 0 && content.every(({ type }) => type === 'text')) {
    return <CodeBlock label="Result" text={content.map(({ text }) => text).join('\n')} />;
  }
  return <JsonView label="Result" value={content} />;
}
