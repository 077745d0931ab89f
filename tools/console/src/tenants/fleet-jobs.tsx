import { SyncIcon, UploadIcon } from '@primer/octicons-react';
import { useNavigate } from '@tanstack/react-router';
import { unwrap } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { api } from '../api/session.ts';
import { Action } from '../ui/action.tsx';
import { Field, textOf } from '../ui/fields.tsx';
import { CodeBlock } from '../ui/json-view.tsx';

const sample = `ref,label,url,auth_token,enable_tools
shop-1,Storefront,https://example.com/mcp,token-1,true`;

export function ImportFile(): ReactNode {
  const navigate = useNavigate();
  async function upload(form: FormData) {
    const file = form.get('file') as File;
    const { id } = await unwrap(
      api().POST('/api/v1/partner/imports/', {
        headers: { 'content-type': /\.csv$/i.test(file.name) ? 'text/csv' : 'application/x-ndjson' },
        // The file goes as its bytes, so that the platform is the one to judge its encoding.
        body: '',
        bodySerializer: () => file,
      }),
    );
    await navigate({ to: '/imports/$id', params: { id } });
  }
  return (
    <Action
      button={{ icon: UploadIcon, children: 'Import' }}
      title="Import merchants"
      description="Each line registers one server or rotates its token. A bad line fails alone."
      submit="Start import"
      run={upload}
    >
      <Field label="File" hint="CSV with a header, or JSON Lines with the same fields.">
        <input name="file" type="file" accept=".csv,.jsonl,.ndjson,.json,.txt" required />
      </Field>
      <CodeBlock label="Example" text={sample} />
    </Action>
  );
}

export function RefreshFleet(): ReactNode {
  const navigate = useNavigate();
  async function refresh(form: FormData) {
    const body = { label: textOf(form, 'label'), url: textOf(form, 'url') || undefined };
    const { id } = await unwrap(api().POST('/api/v1/partner/tool-servers/refresh/', { body }));
    await navigate({ to: '/imports/$id', params: { id } });
  }
  return (
    <Action
      button={{ icon: SyncIcon, children: 'Refresh all' }}
      title="Refresh every merchant’s server"
      description="Discovers the tools again with each stored token, which ships a new tool to everyone."
      submit="Start refresh"
      run={refresh}
    >
      <Field label="Label" hint="The servers with this label.">
        <input name="label" placeholder="Storefront" required />
      </Field>
      <Field label="New URL" hint="Optional. Moves the merchants whose token it accepts.">
        <input name="url" type="url" />
      </Field>
    </Action>
  );
}
