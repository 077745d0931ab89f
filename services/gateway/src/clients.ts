import {
  ActivityServiceDefinition,
  CatalogServiceDefinition,
  ExecutorServiceDefinition,
  FleetServiceDefinition,
  OrchestratorServiceDefinition,
  PartnerServiceDefinition,
  SecretServiceDefinition,
  TenantServiceDefinition,
  ToolServerServiceDefinition,
} from '@toolyard/contracts';
import type { Client } from '@toolyard/rpc';
import type { Host } from '@toolyard/service-host';

const contracts = {
  activity: ActivityServiceDefinition,
  catalogs: CatalogServiceDefinition,
  executor: ExecutorServiceDefinition,
  fleet: FleetServiceDefinition,
  orchestrator: OrchestratorServiceDefinition,
  partners: PartnerServiceDefinition,
  secrets: SecretServiceDefinition,
  tenants: TenantServiceDefinition,
  toolServers: ToolServerServiceDefinition,
};

export type Clients = { [Name in keyof typeof contracts]: Client<(typeof contracts)[Name]> };

export function connect(host: Host): Clients {
  const clients = Object.entries(contracts).map(([name, contract]) => [name, host.client(contract)]);
  return Object.fromEntries(clients) as Clients;
}
