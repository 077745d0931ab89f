// The form of a tool's settings, for one tenant and for a policy alike.
import { stringifyJson } from '@toolyard/json';
import type { Schemas } from '@toolyard/partner-client';
import { type ReactNode, useState } from 'react';
import { Field, jsonOf, textOf } from '../ui/fields.tsx';

type Settings = Schemas['ToolSettings'];

const options = (names: Record<string, string>) =>
  Object.entries(names).map(([value, name]) => (
    <option key={value} value={value}>
      {name}
    </option>
  ));

export const retryChoices = options({
  'read-only': 'Read-only',
  transactional: 'Transactional',
  never: 'Never',
} satisfies Record<NonNullable<Settings['retry']>, string>);
export const approvalChoices = options({ always: 'Always', never: 'Never' });
const notSet = <option value="">Not set</option>;

export function SettingsFields({ settings }: { settings: Settings }): ReactNode {
  const rule = typeof settings.approval === 'object' ? settings.approval : null;
  const [approval, setApproval] = useState(rule ? 'when' : ((settings.approval ?? '') as string));
  const contexts = settings.contexts && (settings.contexts.toSorted().join() || 'none');
  return (
    <>
      <div className="field-pair">
        <Field label="Enabled">
          <select name="enabled" defaultValue={String(settings.enabled ?? '')}>
            {notSet}
            {options({ true: 'On', false: 'Off' })}
          </select>
        </Field>
        <Field label="Retry">
          <select name="retry" defaultValue={settings.retry ?? ''}>
            {notSet}
            {retryChoices}
          </select>
        </Field>
        <Field label="Approval">
          <select name="approval" value={approval} onChange={({ target }) => setApproval(target.value)}>
            {notSet}
            {approvalChoices}
            <option value="when">By rule</option>
          </select>
        </Field>
        <Field label="Timeout in ms">
          <input
            name="timeout_ms"
            type="number"
            placeholder="Not set"
            defaultValue={settings.timeout_ms ?? ''}
          />
        </Field>
        <Field label="Offered in">
          <select name="contexts" defaultValue={contexts ?? ''}>
            {notSet}
            {options({ 'chat,task': 'Chats and tasks', chat: 'Chats', task: 'Tasks' })}
            {contexts === 'none' && <option value="none">Neither</option>}
          </select>
        </Field>
        <Field label="Shoppers see its result">
          <select name="expose_result" defaultValue={String(settings.expose_result ?? '')}>
            {notSet}
            {options({ true: 'Yes', false: 'No' })}
          </select>
        </Field>
      </div>
      {approval === 'when' && (
        <Field label="Approval rule" hint="A JSON Schema. Arguments that match it wait for a person.">
          <textarea
            name="when"
            className="mono"
            rows={4}
            placeholder='{ "properties": { "amount": { "minimum": 100 } } }'
            defaultValue={rule ? stringifyJson(rule.when, { indent: 2 }) : ''}
            required
          />
        </Field>
      )}
      <Field
        label="Arguments bound to the shopper"
        hint="Comma-separated. Hidden from the model and filled with the shopper’s id."
      >
        <input name="bind" placeholder="Not set" defaultValue={Object.keys(settings.bind ?? {}).join(', ')} />
      </Field>
    </>
  );
}

/** `shown` is what the form was filled with. */
export function readSettings(form: FormData, shown: Settings = {}): Settings {
  const read = <Value,>(name: keyof Settings, convert: (text: string) => Value) => {
    const text = textOf(form, name);
    return text ? convert(text) : null;
  };
  // An empty `bind` lifts a policy's, and looks the same in the form as one that is not set.
  const liftsBinding = shown.bind && Object.keys(shown.bind).length === 0;
  return {
    enabled: read('enabled', (text) => text === 'true'),
    retry: read('retry', (text) => text as Settings['retry']),
    approval: read('approval', (text) =>
      text === 'when' ? { when: jsonOf(form, 'when') } : (text as Settings['approval']),
    ),
    timeout_ms: read('timeout_ms', Number),
    contexts: read('contexts', (text) => (text === 'none' ? [] : (text.split(',') as Settings['contexts']))),
    expose_result: read('expose_result', (text) => text === 'true'),
    bind:
      read('bind', (text) =>
        Object.fromEntries(
          text
            .split(/\s*,\s*/)
            .filter(Boolean)
            .map((name) => [name, 'user_id' as const]),
        ),
      ) ?? (liftsBinding ? {} : null),
  };
}
