import { SearchIcon } from '@primer/octicons-react';
import { type Json, parseJson } from '@toolyard/json';
import {
  cloneElement,
  type ComponentProps,
  type ReactElement,
  type ReactNode,
  useEffect,
  useId,
  useRef,
} from 'react';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: ReactElement<ComponentProps<'input'>>;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, {
        id,
        autoComplete: 'off',
        spellCheck: false,
        'aria-describedby': hint ? `${id}-hint` : undefined,
      })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Switch({ label, ...input }: { label: ReactNode } & ComponentProps<'input'>): ReactNode {
  return (
    <label className="switch">
      <input type="checkbox" role="switch" {...input} />
      {label}
    </label>
  );
}

interface SearchProps {
  label: string;
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

/** Reports what was typed once the typing pauses. */
export function SearchBox({ label, value = '', onChange }: SearchProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const pause = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(pause.current), []);
  useEffect(() => {
    if (document.activeElement !== input.current) input.current!.value = value;
  }, [value]);
  return (
    <label className="search-box">
      <SearchIcon size={14} />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        onChange={({ target }) => {
          clearTimeout(pause.current);
          pause.current = window.setTimeout(() => onChange(target.value.trim() || undefined), 200);
        }}
      />
    </label>
  );
}

export const textOf = (form: FormData, name: string): string =>
  ((form.get(name) as string | null) ?? '').trim();

export function jsonOf(form: FormData, name: string): Json {
  try {
    return parseJson(textOf(form, name));
  } catch (cause) {
    throw new Error(`That is not JSON: ${(cause as Error).message}.`, { cause });
  }
}
