import { ChevronRightIcon } from '@primer/octicons-react';
import { type ReactNode, useEffect } from 'react';

interface PageProps {
  title: string;
  /** A link to the page above. */
  parent?: ReactNode;
  badge?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function useTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · Toolyard`), [title]);
}

export function Page({ title, parent, badge, description, actions, children }: PageProps): ReactNode {
  useTitle(title);
  return (
    <div className="page">
      <header className="page-header">
        <div>
          <div className="page-title">
            {parent && (
              <span className="parent">
                {parent}
                <ChevronRightIcon />
              </span>
            )}
            <h1>{title}</h1>
            {badge}
          </div>
          {description && <div className="muted">{description}</div>}
        </div>
        {actions && <div className="actions">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title: string;
  badge?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Card({ title, badge, description, actions, children }: CardProps): ReactNode {
  return (
    <section className="card" aria-label={title}>
      <header className="card-header">
        <div>
          <div className="row">
            <h2>{title}</h2>
            {badge}
          </div>
          {description && <div className="muted">{description}</div>}
        </div>
        {actions && <div className="actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** Names with their values. One that has no value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          value != null && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
