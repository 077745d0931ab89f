import { LawIcon, PencilIcon, PlusIcon, TrashIcon } from '@primer/octicons-react';
import { stringifyJson } from '@toolyard/json';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import type { List } from '../api/queries.ts';
import { api } from '../api/session.ts';
import { readSettings, SettingsFields } from '../tenants/tool-settings.tsx';
import { Action } from '../ui/action.tsx';
import { Field, textOf } from '../ui/fields.tsx';
import { Card } from '../ui/page.tsx';
import { PagedTable } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';
import { Tags } from '../ui/status.tsx';
import type { Column } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { SettingsPage } from './settings-page.tsx';

const policyPath = '/api/v1/partner/policies/{label}/{name}/';
const precedence = 'A tenant’s own setting wins, except over a tool that a policy switches off.';

const policies: List<Schemas['Policy']> = {
  key: ['policies'],
  read: (query) => unwrap(api().GET('/api/v1/partner/policies/', { params: { query } })),
};

const put = (path: { label: string; name: string }, form: FormData) =>
  unwrap(api().PUT(policyPath, { params: { path }, body: readSettings(form) }));

const summary = (settings: Schemas['ToolSettings']) =>
  Object.entries(settings).map(([name, value]) => {
    if (typeof value === 'string') return `${name}: ${value}`;
    return name === 'approval' ? 'approval: by rule' : `${name}: ${stringifyJson(value)}`;
  });

const columns: Column<Schemas['Policy']>[] = [
  {
    name: 'Tool',
    cell: ({ label, name }) => (
      <>
        <code>{name}</code>
        <small className="narrow">{label}</small>
      </>
    ),
  },
  { name: 'Server', layout: 'wide', cell: ({ label }) => label },
  {
    name: 'Settings',
    layout: 'main',
    cell: ({ settings }) => <Tags names={summary(settings)} otherwise="None" />,
  },
  { name: 'Updated', layout: 'end wide', cell: ({ updated_at }) => <Time at={updated_at} /> },
  {
    name: 'Actions',
    layout: 'action',
    cell: ({ label, name, settings }) => (
      <>
        <Action
          button={{ variant: 'quiet', icon: PencilIcon, 'aria-label': `Edit the policy for ${name}` }}
          title={`Policy for ${name} of ${label}`}
          description={precedence}
          submit="Save"
          run={(form) => put({ label, name }, form)}
        >
          <SettingsFields settings={settings} />
        </Action>
        <Action
          button={{ variant: 'quiet', icon: TrashIcon, 'aria-label': `Remove the policy for ${name}` }}
          title={`Remove the policy for ${name}?`}
          description="Every tenant goes back to its own settings, or else the tool’s hints."
          submit="Remove"
          destructive
          run={() => unwrap(api().DELETE(policyPath, { params: { path: { label, name } } }))}
        />
      </>
    ),
  },
];

export default function PoliciesPage(): ReactNode {
  return (
    <SettingsPage>
      <Card
        title="Policies"
        description={precedence}
        actions={
          <Action
            button={{ variant: 'primary', icon: PlusIcon, children: 'New policy' }}
            title="Set a tool for all tenants"
            description="It replaces any policy that the tool already has."
            submit="Save"
            run={(form) => put({ label: textOf(form, 'label'), name: textOf(form, 'name') }, form)}
          >
            <div className="field-pair">
              <Field label="Server label">
                <input name="label" placeholder="Storefront" required />
              </Field>
              <Field label="Tool name">
                <input name="name" placeholder="refund_order" required />
              </Field>
            </div>
            <SettingsFields settings={{}} />
          </Action>
        }
      >
        <PagedTable
          label="Policies"
          list={policies}
          columns={columns}
          rowKey={({ label, name }) => JSON.stringify([label, name])}
          empty={
            <Empty icon={LawIcon} title="No policies">
              A policy sets one tool for every merchant at once, such as approval for large refunds.
            </Empty>
          }
        />
      </Card>
    </SettingsPage>
  );
}
