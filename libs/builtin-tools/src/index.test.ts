import { expect, it } from 'vitest';
import { builtinTools, reservedNames, turnTools } from './index.ts';

const tools = [...builtinTools.chat.tools, ...turnTools.chat.tools];

it.each(tools)('$name is reserved, and fit for any model', ({ name, description, parameters }) => {
  expect(reservedNames).toContain(name);
  expect(name).toMatch(/^[a-z][a-z_]{0,63}$/);
  expect(name).not.toContain('__');
  expect(description).toMatch(/^[^\n]{1,400}$/);
  expect(parameters.type).toBe('object');
});

it('lets no argument choose the account', () => {
  const properties = tools.flatMap(({ parameters }) => Object.keys(parameters.properties));
  expect(properties.filter((name) => /user|tenant|partner/i.test(name))).toEqual([]);
});

it('offers a task no way to start another', () => {
  expect([turnTools.chat.get('create_task')?.name, turnTools.task.get('create_task')]).toEqual([
    'create_task',
    undefined,
  ]);
});
