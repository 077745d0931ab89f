import { SyncIcon, ToolsIcon, TrashIcon } from '@primer/octicons-react';
import { useMutation } from '@tanstack/react-query';
import { type Schemas, unwrap } from '@toolyard/partner-client';
import { type ReactNode, useState } from 'react';
import { api } from '../api/session.ts';
import { Action } from '../ui/action.tsx';
import { Button } from '../ui/button.tsx';
import { SearchBox } from '../ui/fields.tsx';
import { counted } from '../ui/format.ts';
import { Card } from '../ui/page.tsx';
import { Sliced } from '../ui/paged.tsx';
import { Empty, Notice } from '../ui/states.tsx';
import { Status } from '../ui/status.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { toast } from '../ui/toast.tsx';
import { RotateToken } from './register-server.tsx';
import { ToolRow } from './tool-row.tsx';

const skippedColumns: Column<Schemas['SkippedTool']>[] = [
  { name: 'Skipped tool', cell: ({ name }) => <code>{name}</code> },
  { name: 'Why', layout: 'main', cell: ({ detail }) => <span className="wrap">{detail}</span> },
  { name: 'Reason', layout: 'wide', cell: ({ reason }) => <code className="muted">{reason}</code> },
];

const toolsWorthSearching = 8;

export function ServerCard({
  tenantRef,
  server,
}: {
  tenantRef: string;
  server: Schemas['ToolServer'];
}): ReactNode {
  const path = { ref: tenantRef, id: server.id };
  const [filter, setFilter] = useState<string>();
  const tools = server.tools.filter(({ qualified_name, name }) =>
    `${name} ${qualified_name}`.toLowerCase().includes(filter?.toLowerCase() ?? ''),
  );
  const refresh = useMutation({
    mutationFn: () =>
      unwrap(api().POST('/api/v1/partner/tenants/{ref}/tools/{id}/refresh/', { params: { path } })),
    onSuccess: ({ discovered }) => toast(`Found ${counted(discovered, 'tool')}.`),
  });
  return (
    <Card
      title={server.label}
      badge={<Status status={server.status} />}
      description={
        <span className="dotted">
          <code>{server.url}</code>
          <span>MCP {server.protocol_version}</span>
          <span>{counted(server.tools.length, 'tool')}</span>
          <span>
            refreshed <Time at={server.refreshed_at} />
          </span>
        </span>
      }
      actions={
        <>
          <Button icon={SyncIcon} busy={refresh.isPending} onClick={() => refresh.mutate()}>
            Refresh
          </Button>
          <RotateToken tenantRef={tenantRef} server={server} />
          <Action
            button={{ icon: TrashIcon, 'aria-label': `Remove ${server.label}` }}
            title={`Remove ${server.label}?`}
            description="Its token and its tools’ settings are forgotten, and the assistant loses its tools at once."
            submit="Remove"
            destructive
            run={() =>
              unwrap(api().DELETE('/api/v1/partner/tenants/{ref}/tools/{id}/', { params: { path } }))
            }
          />
        </>
      }
    >
      {server.status_detail && <Notice tone="danger">{server.status_detail}</Notice>}
      {(server.tools.length >= toolsWorthSearching || filter) && (
        <div className="toolbar">
          <SearchBox label="Filter tools" value={filter} onChange={setFilter} />
        </div>
      )}
      {tools.length === 0 && (
        <Empty icon={ToolsIcon} title={filter ? 'No tool matches' : 'The server offers no usable tool'} />
      )}
      <Sliced key={filter} rows={tools}>
        {(rows) => rows.map((tool) => <ToolRow key={tool.name} server={path} tool={tool} />)}
      </Sliced>
      {server.skipped.length > 0 && (
        <Sliced rows={server.skipped}>
          {(rows) => (
            <Table
              label="Skipped tools"
              columns={skippedColumns}
              rows={rows}
              rowKey={(row) => rows.indexOf(row)}
            />
          )}
        </Sliced>
      )}
    </Card>
  );
}
