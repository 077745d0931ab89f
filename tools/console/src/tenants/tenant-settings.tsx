import { useNavigate } from '@tanstack/react-router';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import type { ReactNode } from 'react';
import { api } from '../api/session.ts';
import { Action } from '../ui/action.tsx';
import { Field, Switch, textOf } from '../ui/fields.tsx';
import { Card } from '../ui/page.tsx';
import { toast } from '../ui/toast.tsx';

export function EditTenant({ tenant }: { tenant: Schemas['Tenant'] }): ReactNode {
  const { ref } = tenant;
  const builtins = Object.keys(tenant.builtins);
  function save(form: FormData) {
    const body = {
      name: textOf(form, 'name') || null,
      instructions: textOf(form, 'instructions') || null,
      suspended: form.has('suspended'),
      builtins: Object.fromEntries(builtins.map((name) => [name, form.getAll('builtins').includes(name)])),
    };
    return unwrap(api().PUT('/api/v1/partner/tenants/{ref}/', { params: { path: { ref } }, body }));
  }
  return (
    <Action button={{ children: 'Edit' }} title="Edit tenant" submit="Save" run={save}>
      <Field label="Name">
        <input name="name" defaultValue={tenant.name ?? ''} />
      </Field>
      <Field label="Instructions" hint="Added to the assistant’s prompt for this merchant.">
        <textarea name="instructions" rows={3} defaultValue={tenant.instructions ?? ''} />
      </Field>
      <fieldset>
        <legend>Built-in tools</legend>
        {builtins.map((name) => (
          <Switch
            key={name}
            name="builtins"
            value={name}
            defaultChecked={tenant.builtins[name]}
            label={<code>{name}</code>}
          />
        ))}
      </fieldset>
      <fieldset>
        <legend>Access</legend>
        <Switch
          name="suspended"
          defaultChecked={tenant.suspended}
          label="Suspended: refuse its calls and conversations"
        />
      </fieldset>
    </Action>
  );
}

export function DeleteTenant({ tenantRef: ref }: { tenantRef: string }): ReactNode {
  const navigate = useNavigate();
  async function remove() {
    await unwrap(api().DELETE('/api/v1/partner/tenants/{ref}/', { params: { path: { ref } } }));
    toast(`Deleted ${ref}.`);
    await navigate({ to: '/tenants' });
  }
  const consequence = 'Its servers, tokens, conversations and log are erased. This cannot be undone.';
  return (
    <Card
      title="Delete this tenant"
      description={consequence}
      actions={
        <Action
          button={{ children: 'Delete tenant' }}
          title={`Delete ${ref}?`}
          description={consequence}
          submit="Delete"
          destructive
          run={remove}
        />
      }
    />
  );
}
