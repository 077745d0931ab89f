import { CheckIcon, XIcon } from '@primer/octicons-react';
import { useMutation } from '@tanstack/react-query';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { api } from '../api/session.ts';
import { Button } from '../ui/button.tsx';
import { toast } from '../ui/toast.tsx';

type Invocation = Schemas['Invocation'];
type Verdict = 'approve' | 'deny' | 'succeeded' | 'failed';
type Choice = Record<'no' | 'yes', [Verdict, string]> & { note: string };

const choices: Partial<Record<Invocation['status'], Choice>> = {
  awaiting_approval: {
    no: ['deny', 'Deny'],
    yes: ['approve', 'Approve'],
    note: 'Reason for denying (optional)',
  },
  unknown: {
    no: ['failed', 'It did not happen'],
    yes: ['succeeded', 'It happened'],
    note: 'What you found (optional)',
  },
};

function send({ tenant_ref: ref, id }: Invocation, verdict: Verdict, note: string | undefined) {
  const params = { path: { ref, id } };
  const path = '/api/v1/partner/tenants/{ref}/invocations/{id}/';
  if (verdict === 'approve') return unwrap(api().POST(`${path}approve/`, { params }));
  if (verdict === 'deny') return unwrap(api().POST(`${path}deny/`, { params, body: { note } }));
  return unwrap(api().POST(`${path}resolve/`, { params, body: { status: verdict, note } }));
}

function report({ tool, status, error }: Invocation, verdict: Verdict) {
  if (verdict === 'deny') toast(`Denied ${tool}.`);
  else if (verdict !== 'approve') toast(`Settled ${tool} as ${status}.`);
  else if (error) toast(`Approved ${tool}, which ended as ${status}. ${error.detail}`, 'danger');
  else toast(`Approved ${tool}, which ${status}.`);
}

/** The buttons that the invocation's status calls for, if any. */
export function Decision({ invocation }: { invocation: Invocation }): ReactNode {
  const { id, status } = invocation;
  const choice = choices[status];
  // A note that was typed for one question must not be sent with the answer to another.
  return choice && <Question key={`${id} ${status}`} invocation={invocation} choice={choice} />;
}

function Question({ invocation, choice }: { invocation: Invocation; choice: Choice }) {
  const [note, setNote] = useState('');
  const { mutate, isPending, variables } = useMutation({
    mutationFn: (verdict: Verdict) => send(invocation, verdict, note.trim() || undefined),
    onSuccess: report,
  });
  const button = ([verdict, children]: [Verdict, string]) => ({
    children,
    busy: isPending && variables === verdict,
    disabled: isPending && variables !== verdict,
    // By the second half of a double click, the next call's button may have moved under the pointer.
    onClick: ({ detail: clicks }: MouseEvent) => clicks < 2 && mutate(verdict),
  });
  return (
    <div className="decision">
      <input
        aria-label={choice.note}
        placeholder={choice.note}
        value={note}
        onChange={({ target }) => setNote(target.value)}
      />
      <Button icon={XIcon} {...button(choice.no)} />
      <Button icon={CheckIcon} variant="primary" {...button(choice.yes)} />
    </div>
  );
}
