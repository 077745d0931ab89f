import { ToolsIcon } from '@primer/octicons-react';
import { Link } from '@tanstack/react-router';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import { type ReactNode, useState } from 'react';
import type { List } from '../api/queries.ts';
import { api } from '../api/session.ts';
import { SearchBox } from '../ui/fields.tsx';
import { Card } from '../ui/page.tsx';
import { Paged } from '../ui/paged.tsx';
import { Empty } from '../ui/states.tsx';

type Tool = Schemas['CatalogEntry'];

export function catalogOf(ref: string, q?: string): List<Tool> {
  return {
    key: ['catalog', ref, q],
    read: (paging) =>
      unwrap(
        api().GET('/api/v1/partner/tenants/{ref}/catalog/', {
          params: { path: { ref }, query: { q, ...paging } },
        }),
      ),
  };
}

export function Catalog({ tenantRef }: { tenantRef: string }): ReactNode {
  const [q, setQ] = useState<string>();
  return (
    <div className="catalog">
      <Card title="Tools the model may call">
        <div className="toolbar">
          <SearchBox label="Search tools" value={q} onChange={setQ} />
        </div>
        <Paged
          list={catalogOf(tenantRef, q)}
          empty={<Empty icon={ToolsIcon} title={q ? 'No tool matches' : 'No tool is switched on'} />}
        >
          {(tools) => (
            <ul>
              {tools.map(({ name, description }) => (
                <li key={name}>
                  <Link to="/playground" search={{ tenant: tenantRef, mode: 'call', tool: name }}>
                    <code>{name}</code>
                    <span className="muted">{description}</span>
                  </Link>
                </li>
              ))}
            </ul>
          )}
        </Paged>
      </Card>
    </div>
  );
}
