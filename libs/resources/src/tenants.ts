import type { Tenant } from '@toolyard/contracts';
import { Type } from 'typebox';
import { flag, id, nullable, record, resource, text, time } from './shape.ts';

export const tenantRef = text("The partner's own id for the merchant.", 'shop-1042');
export const userId = text("The partner's own id for the end user.", 'shopper-7');

export const TenantResource = resource<Tenant>(
  { title: 'Tenant', description: "One of a partner's merchants." },
  {
    id: id('A ref that returns after a deletion gets a new id.'),
    ref: tenantRef,
    name: nullable(text('A name to show.', 'Alder Kitchenware')),
    instructions: nullable(text("An addition to the assistant's prompt.", 'Answer in French.')),
    suspended: flag('Whether its calls and turns are refused.'),
    builtins: record(Type.Boolean(), 'Whether each built-in tool is on.'),
    created_at: time('When it was created.'),
  },
);
