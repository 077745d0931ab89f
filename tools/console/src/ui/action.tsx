import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Button, type ButtonProps } from './button.tsx';
import { Dialog } from './dialog.tsx';
import { Failure } from './states.tsx';

interface FormProps<Result> {
  title: string;
  description?: ReactNode;
  submit: string;
  destructive?: boolean;
  run: (form: FormData) => Promise<Result>;
  /** Takes the form's place after success. Without it the dialog closes. */
  outcome?: (result: Result) => ReactNode;
  children?: ReactNode;
}

/** A button that opens a form in a dialog. What was typed goes when the dialog does. */
export function Action<Result>({ button, ...form }: FormProps<Result> & { button: ButtonProps }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" {...button} onClick={() => setOpen(true)} />
      {open && <FormDialog {...form} onClose={() => setOpen(false)} />}
    </>
  );
}

function FormDialog<Result>(props: FormProps<Result> & { onClose: () => void }) {
  const { title, description, submit, destructive, run, outcome, children, onClose } = props;
  const { mutate, data, error, isPending, isSuccess } = useMutation({
    mutationFn: run,
    meta: { showsFailure: true },
    onSuccess: outcome ? undefined : onClose,
  });
  return (
    <Dialog label={title} onClose={onClose}>
      {outcome && isSuccess ? (
        <>
          <div className="dialog-body">{outcome(data)}</div>
          <footer>
            <Button variant="primary" autoFocus onClick={onClose}>
              Done
            </Button>
          </footer>
        </>
      ) : (
        <form
          onSubmit={(event) => {
            event.preventDefault();
            mutate(new FormData(event.currentTarget));
          }}
        >
          <div className="dialog-body">
            <div>
              <h2>{title}</h2>
              {description && <p className="muted">{description}</p>}
            </div>
            {children}
            <Failure error={error} />
          </div>
          <footer>
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant={destructive ? 'danger' : 'primary'} busy={isPending}>
              {submit}
            </Button>
          </footer>
        </form>
      )}
    </Dialog>
  );
}
