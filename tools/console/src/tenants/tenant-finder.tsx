import { OrganizationIcon, SearchIcon } from '@primer/octicons-react';
import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { tenants, usePage } from '../api/queries.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Avatar } from './avatar.tsx';

interface FinderProps {
  onPick: (ref: string) => void;
  onClose: () => void;
}

export function TenantFinder({ onPick, onClose }: FinderProps): ReactNode {
  const [typed, setTyped] = useState('');
  const [active, setActive] = useState(0);
  const query = usePage({ ...tenants(typed.trim() || undefined), limit: 8 });
  const found = query.data?.data ?? [];
  const id = useId();

  function pick(ref: string) {
    onClose();
    onPick(ref);
  }

  function steer(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
    if (step === undefined || found.length === 0) return;
    event.preventDefault();
    if (step !== 0) setActive((active + step + found.length) % found.length);
    else if (found[active] && !query.isPlaceholderData) pick(found[active].ref);
  }

  return (
    <Dialog label="Find a tenant" className="finder" light onClose={onClose}>
      <label>
        <SearchIcon />
        <input
          role="combobox"
          aria-label="Name or ref"
          aria-expanded={found.length > 0}
          aria-controls={id}
          aria-activedescendant={found[active] && `${id}-${active}`}
          placeholder="Type the start of a name or ref…"
          spellCheck={false}
          value={typed}
          onKeyDown={steer}
          onChange={({ target }) => {
            setTyped(target.value);
            setActive(0);
          }}
        />
      </label>
      <Loaded query={query}>
        {({ data }) =>
          data.length === 0 ? (
            <Empty icon={SearchIcon} title="No tenant matches" />
          ) : (
            <ul id={id} role="listbox" aria-label="Tenants" aria-busy={query.isPlaceholderData}>
              {data.map((tenant, index) => (
                <li
                  key={tenant.id}
                  id={`${id}-${index}`}
                  role="option"
                  aria-selected={index === active}
                  onPointerMove={() => setActive(index)}
                  onClick={() => pick(tenant.ref)}
                >
                  <Avatar tenant={tenant} />
                  <span className="clip">{tenant.name ?? tenant.ref}</span>
                  {tenant.name && <code className="muted clip">{tenant.ref}</code>}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  );
}

export function TenantPicker({ shown, onPick }: { shown: string; onPick: (ref: string) => void }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <div className="picker">
      <Button
        icon={OrganizationIcon}
        aria-haspopup="dialog"
        aria-label={`Tenant: ${shown}`}
        onClick={() => setOpen(true)}
      >
        <span className="clip">{shown}</span>
      </Button>
      {open && <TenantFinder onPick={onPick} onClose={() => setOpen(false)} />}
    </div>
  );
}
