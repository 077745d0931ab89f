import type { ReactNode } from 'react';

export interface Column<Row> {
  name: string;
  cell: (row: Row) => ReactNode;
  /** `main` takes the spare width, `end` aligns right, `action` hides its heading, `wide` needs a wide screen. */
  layout?: `${'main' | 'end' | 'action' | 'wide'}${'' | ' wide'}`;
}

export interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rowKey: (row: Row) => string | number;
}

export function Table<Row>({ label, columns, rowKey, rows }: TableProps<Row> & { rows: Row[] }): ReactNode {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ name, layout }) => (
            <th key={name} scope="col" className={layout}>
              <span className={layout === 'action' ? 'unseen' : undefined}>{name}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={rowKey(row)}>
            {columns.map(({ name, layout, cell }) => (
              <td key={name} className={layout}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
