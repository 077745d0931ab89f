import type { Policy, ToolServerServiceDefinition } from '@toolyard/contracts';
import { canonicalJson } from '@toolyard/json';
import { readPage } from '@toolyard/postgres';
import type { Handlers } from '@toolyard/rpc';
import { ServiceError } from '@toolyard/service-error';
import type { Knex } from 'knex';
import { z } from 'zod';
import { audit } from '../activity/audit.ts';
import { applyPatch, parseSettingsPatch } from '../catalogs/tool-settings.ts';
import { getPartner } from '../partners/partner-store.ts';
import type { Parts } from '../parts.ts';
import { asId, label, notFound, parseRequest, text } from '../requests.ts';

type PolicyHandlers = Pick<
  Handlers<typeof ToolServerServiceDefinition>,
  'putPolicy' | 'deletePolicy' | 'listPolicies'
>;

const policyKey = z.object({ label, name: text(256) });
const columns = ['label', 'name', 'settings_json', 'updated_at'];

/** Catalogs are cached by this number, so every change to a policy must raise it. */
async function raiseRevision(trx: Knex.Transaction, partnerId: string) {
  const raised = await trx('registry.partners').where('id', asId(partnerId)).increment('policies_revision');
  if (!raised) throw notFound('partner');
}

async function assertWithinLimit(trx: Knex.Transaction, partner_id: string, limit: number) {
  if (await trx('registry.policies').where({ partner_id }).offset(limit).first('name'))
    throw new ServiceError(422, 'too_many_policies', `A partner may have at most ${limit} policies.`);
}

export function policiesRpc({ db, changes, settings }: Parts): PolicyHandlers {
  return {
    async putPolicy(request, context) {
      const { partner_id } = request;
      const key = parseRequest(policyKey, request);
      const patch = await parseSettingsPatch(
        request.settings_json,
        settings.TOOLYARD_MAX_TOOL_TIMEOUT_MS,
        partner_id,
      );
      const detail = applyPatch({}, patch);
      return changes.commit(async (trx, announce) => {
        await raiseRevision(trx, partner_id);
        const [policy] = await trx('registry.policies')
          .insert({ partner_id, ...key, settings_json: canonicalJson(detail), updated_at: trx.fn.now() })
          .onConflict(['partner_id', 'label', 'name'])
          .merge(['settings_json', 'updated_at'])
          .returning<Policy[]>(columns);
        await assertWithinLimit(trx, partner_id, settings.TOOLYARD_MAX_POLICIES_PER_PARTNER);
        await audit(trx, context, {
          partner_id,
          action: 'policy.updated',
          target: `${key.label}/${key.name}`,
          detail,
        });
        announce({ partner_id });
        return { policy };
      });
    },

    deletePolicy: ({ partner_id, ...key }, context) =>
      changes.commit(async (trx, announce) => {
        const { label, name } = parseRequest(policyKey, key);
        await raiseRevision(trx, partner_id);
        if (!(await trx('registry.policies').where({ partner_id, label, name }).delete()))
          throw notFound('policy');
        await audit(trx, context, { partner_id, action: 'policy.deleted', target: `${label}/${name}` });
        announce({ partner_id });
        return {};
      }),

    async listPolicies(request) {
      const { id } = await getPartner(db, request.partner_id);
      const policies = db<Policy>('registry.policies').where('partner_id', id).select(columns);
      return readPage<Policy>(policies, { by: ['label', 'name'] }, request);
    },
  };
}
