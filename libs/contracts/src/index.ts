// `generated` is made from proto/ by the build, and is not in git.
export * from './generated/toolyard/discovery/v1/discovery.ts';
export * from './generated/toolyard/executor/v1/executor.ts';
export * from './generated/toolyard/orchestrator/v1/orchestrator.ts';
export * from './generated/toolyard/registry/v1/activity.ts';
export * from './generated/toolyard/registry/v1/catalogs.ts';
export * from './generated/toolyard/registry/v1/fleet.ts';
export * from './generated/toolyard/registry/v1/partners.ts';
export * from './generated/toolyard/registry/v1/runtime.ts';
export * from './generated/toolyard/registry/v1/secrets.ts';
export * from './generated/toolyard/registry/v1/tenants.ts';
export * from './generated/toolyard/registry/v1/tool_servers.ts';
export * from './generated/toolyard/rpc/v1/failure.ts';
export * from './generated/toolyard/rpc/v1/multiplex.ts';
export * from './generated/toolyard/sanitizer/v1/sanitizer.ts';
