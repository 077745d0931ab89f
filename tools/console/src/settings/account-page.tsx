import type { ReactNode } from 'react';
import { useMe } from '../api/queries.ts';
import { Copyable } from '../ui/copy.tsx';
import { counted, formatCount, sentenceCase } from '../ui/format.ts';
import { Card, Facts } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Tags } from '../ui/status.tsx';
import { SettingsPage } from './settings-page.tsx';

export default function AccountPage(): ReactNode {
  return (
    <SettingsPage>
      <Loaded query={useMe()}>
        {({ id, name, allowed_hosts, allowed_origins, retention_days, limits }) => (
          <div className="pair">
            <Card title={name} description="The platform’s operator sets these.">
              <div className="padded">
                <Facts
                  facts={{
                    'Partner id': <Copyable text={id} what="partner id" />,
                    'Allowed hosts': <Tags names={allowed_hosts} otherwise="None" />,
                    'Allowed origins': <Tags names={allowed_origins} otherwise="None" />,
                    'Data is kept for': counted(retention_days, 'day'),
                  }}
                />
              </div>
            </Card>
            <Card title="Limits" description="Request and call limits count per replica.">
              <div className="padded">
                <Facts
                  facts={Object.fromEntries(
                    Object.entries(limits).map(([limit, value]) => [
                      sentenceCase(limit),
                      value === null ? 'Unlimited' : formatCount(value),
                    ]),
                  )}
                />
              </div>
            </Card>
          </div>
        )}
      </Loaded>
    </SettingsPage>
  );
}
