import type { PartnerServiceDefinition } from '@toolyard/contracts';
import { newId, readPage } from '@toolyard/postgres';
import type { Handlers } from '@toolyard/rpc';
import { invalidRequest } from '@toolyard/service-error';
import type { Knex } from 'knex';
import { z } from 'zod';
import { audit } from '../activity/audit.ts';
import type { Parts } from '../parts.ts';
import { asId, notFound, parseJsonField, parseRequest, userId, wholeNumber } from '../requests.ts';
import { holdTenant, ownerOf } from '../tenants/tenant-store.ts';
import { addKey, authenticate, type KeyRow, toKey } from './key-store.ts';
import { newPartner, partnerPatch } from './partner-fields.ts';
import { getPartner, toPartner, type WholePartnerRow } from './partner-store.ts';

const keyRequest = z.object({ user_id: userId.optional() });
const tokenRequest = z.object({ user_id: userId, ttl_s: wholeNumber(1, 3600).default(900) });

/** Picks out a partner's own keys or, given a tenant, its agents' keys. */
async function keyScope(db: Knex, { partner_id, tenant_ref }: { partner_id: string; tenant_ref?: string }) {
  if (tenant_ref === undefined)
    return { kind: 'partner', partner_id: (await getPartner(db, partner_id)).id } as const;
  return {
    kind: 'agent',
    partner_id,
    tenant_id: (await holdTenant(db, { partner_id, tenant_ref })).id,
  } as const;
}

export function partnerRpc({ db, changes }: Parts): Handlers<typeof PartnerServiceDefinition> {
  return {
    async createPartner(request, context) {
      const fields = parseRequest(newPartner, request);
      return changes.commit(async (trx, announce) => {
        const partner_id = newId();
        const [row] = await trx('registry.partners')
          .insert({ id: partner_id, ...fields })
          .returning<WholePartnerRow[]>('*');
        const { api_key } = await addKey(trx, { kind: 'partner', partner_id });
        await audit(trx, context, {
          partner_id,
          action: 'partner.created',
          target: partner_id,
          detail: fields,
        });
        // Gateways keep a list of every partner's origins.
        announce({ partner_id });
        return { partner: toPartner(row!), api_key };
      });
    },

    async getPartner({ partner_id }) {
      const row = await db<WholePartnerRow>('registry.partners').where('id', asId(partner_id)).first();
      if (!row) throw notFound('partner');
      return { partner: toPartner(row) };
    },

    async listPartners(request) {
      const page = await readPage(
        db<WholePartnerRow>('registry.partners'),
        { by: 'id', direction: 'desc' },
        request,
      );
      return { ...page, data: page.data.map(toPartner) };
    },

    async updatePartner({ partner_id, patch_json }, context) {
      const patch = parseRequest(partnerPatch, parseJsonField('patch_json', patch_json));
      const limits =
        patch.limits === null
          ? '{}'
          : db.raw('jsonb_strip_nulls(limits || ?)', [JSON.stringify(patch.limits ?? {})]);
      return changes.commit(async (trx, announce) => {
        const [row] = await trx('registry.partners')
          .where('id', asId(partner_id))
          .update({ ...patch, limits })
          .returning<WholePartnerRow[]>('*');
        if (!row) throw notFound('partner');
        await audit(trx, context, {
          partner_id,
          action: 'partner.updated',
          target: partner_id,
          detail: patch,
        });
        announce({ partner_id });
        return { partner: toPartner(row) };
      });
    },

    async createKey(request, context) {
      const { user_id } = parseRequest(keyRequest, request);
      const { tenant_ref } = request;
      if (user_id !== undefined && tenant_ref === undefined)
        throw invalidRequest('user_id', "belongs only on a tenant's key");
      return db.transaction(async (trx) => {
        const scope = await keyScope(trx, request);
        const made = await addKey(trx, { ...scope, user_id });
        await audit(trx, context, { ...scope, tenant_ref, action: 'key.created', target: made.key.id });
        return made;
      });
    },

    async listKeys(request) {
      const keys = db<KeyRow>('registry.keys').where(await keyScope(db, request));
      const page = await readPage(keys, { by: 'id', direction: 'desc' }, request);
      return { ...page, data: page.data.map(toKey) };
    },

    revokeKey: (request, context) =>
      changes.commit(async (trx, announce) => {
        const { partner_id, tenant_ref, key_id } = request;
        const scope = await keyScope(trx, request);
        const revoked = await trx('registry.keys')
          .where({ ...scope, id: asId(key_id) })
          .delete();
        if (!revoked) throw notFound('key');
        await audit(trx, context, { ...scope, tenant_ref, action: 'key.revoked', target: key_id });
        announce({ partner_id, tenant_ref, keys: true });
        return {};
      }),

    async createUserToken(request) {
      const { user_id, ttl_s } = parseRequest(tokenRequest, request);
      const expires_at = new Date(Date.now() + ttl_s * 1000);
      return db.transaction(async (trx) => {
        const { partner_id, tenant_id } = ownerOf(await holdTenant(trx, request));
        // The lock makes a revocation wait, and then take this token with it.
        const maker = await trx<KeyRow>('registry.keys')
          .where({ id: asId(request.key_id), partner_id, kind: 'partner' })
          .forKeyShare()
          .first('id');
        if (!maker) throw notFound('key');
        const fields = { partner_id, tenant_id, user_id, made_by: maker.id, expires_at };
        return { token: (await addKey(trx, { kind: 'user', ...fields })).api_key, expires_at };
      });
    },

    authenticate: ({ api_key }) => authenticate(db, api_key),
  };
}
