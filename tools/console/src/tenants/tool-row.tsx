import { SlidersIcon } from '@primer/octicons-react';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import { type ReactNode, useMemo, useState } from 'react';
import { api } from '../api/session.ts';
import { Action } from '../ui/action.tsx';
import { Switch } from '../ui/fields.tsx';
import { Notice } from '../ui/states.tsx';
import { toast } from '../ui/toast.tsx';
import { markRemovals } from './removals.ts';
import { approvalChoices, readSettings, retryChoices, SettingsFields } from './tool-settings.tsx';

type Settings = Schemas['ToolSettings'];

interface Props {
  server: { ref: string; id: string };
  tool: Schemas['ServerTool'];
}

export function ToolRow({ server, tool }: Props): ReactNode {
  const queryClient = useQueryClient();
  const params = { path: { ...server, name: tool.name } };
  const patch = (body: Settings) =>
    unwrap(api().PATCH('/api/v1/partner/tenants/{ref}/tools/{id}/tools/{name}/', { params, body }));

  // A control shows its new value at once, and until the server's own answer has replaced it.
  const [pending, setPending] = useState<Settings>();
  const { mutate } = useMutation({
    mutationFn: patch,
    scope: { id: `${server.id}/${tool.name}` },
    meta: { skipsRefetch: true },
    async onSettled(changed, _error, asked) {
      if (asked.enabled && changed?.enabled === false)
        toast(`${tool.name} stays off: see its notes, and your policies.`, 'danger');
      await queryClient.invalidateQueries();
    },
  });
  function change(asked: Settings) {
    setPending({ ...pending, ...asked });
    mutate(asked, { onSettled: () => setPending(undefined) });
  }
  const approval = pending?.approval ?? tool.approval;

  return (
    <article className="tool" aria-label={tool.name}>
      <header>
        <Switch
          checked={pending?.enabled ?? tool.enabled}
          onChange={({ target }) => change({ enabled: target.checked })}
          label={<code>{tool.name}</code>}
        />
        <div className="actions">
          <label className="inline-select">
            Retry
            <select
              value={pending?.retry ?? tool.retry}
              onChange={({ target }) => change({ retry: target.value as Settings['retry'] })}
            >
              {retryChoices}
            </select>
          </label>
          <label className="inline-select">
            Approval
            <select
              value={typeof approval === 'string' ? approval : 'when'}
              onChange={({ target }) => change({ approval: target.value as Settings['approval'] })}
            >
              {approvalChoices}
              {typeof approval !== 'string' && <option value="when">By rule</option>}
            </select>
          </label>
          <Action
            button={{ variant: 'quiet', icon: SlidersIcon, 'aria-label': `All settings of ${tool.name}` }}
            title={`Settings of ${tool.name}`}
            description="For this tenant alone. What is not set follows your policy, or else the tool’s own hints."
            submit="Save"
            run={(form) => patch(readSettings(form, tool.settings))}
          >
            <SettingsFields settings={tool.settings} />
          </Action>
        </div>
      </header>
      <div className="wording">
        <div>
          <small>As your server wrote it</small>
          <Original tool={tool} />
        </div>
        <div>
          <small>
            What the model sees <code>{tool.qualified_name}</code>
          </small>
          <p>{tool.description}</p>
        </div>
      </div>
      {tool.notes.length > 0 && (
        <Notice tone="warning">
          {tool.notes.map((note, index) => (
            <p key={index}>{note}</p>
          ))}
        </Notice>
      )}
    </article>
  );
}

function Original({ tool: { original_description, description } }: Pick<Props, 'tool'>) {
  const spans = useMemo(
    () => markRemovals(original_description, description),
    [original_description, description],
  );
  if (spans.length === 0) return <p className="muted">No description.</p>;
  return (
    <p tabIndex={original_description.length > 200 ? 0 : undefined}>
      {spans.flatMap(({ text, removed }, index) => {
        const words = text.trimEnd();
        return removed ? [<del key={index}>{words}</del>, text.slice(words.length)] : text;
      })}
    </p>
  );
}
