import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { defineTool, structuredResult, ToolRegistry } from './index.ts';

const greeter = (name) =>
  defineTool({
    name,
    version: '1',
    family: 'test',
    executionLocation: 'server',
    description: 'Greets someone.',
    timeoutMs: 1000,
    retry: 'read-only',
    input: z.strictObject({ who: z.string() }),
    execute: async ({ who }) => structuredResult({ greeting: `Hello, ${who}` }),
  });

describe('defineTool', () => {
  it('derives the schema that a model sees', () => {
    expect(greeter('greet').parameters).toEqual({
      type: 'object',
      properties: { who: { type: 'string' } },
      required: ['who'],
      additionalProperties: false,
    });
  });

  it('refuses bad input with the field at fault', () => {
    expect(() => greeter('greet').validate({ who: 7 })).toThrow(
      expect.objectContaining({
        status: 422,
        code: 'invalid_tool_arguments',
        message: expect.stringContaining('who'),
        errors: [{ path: '/who', message: expect.stringContaining('who') }],
      }),
    );
  });
});

describe('ToolRegistry', () => {
  it('merges into a new registry, in order of name', () => {
    const first = new ToolRegistry([greeter('b')]);
    const merged = ToolRegistry.merge(first, new ToolRegistry([greeter('a')]));
    expect(merged.functionDefinitions().map(({ name }) => name)).toEqual(['a', 'b']);
    expect(first.get('a')).toBeUndefined();
  });

  it('refuses a duplicate name, in any case', () => {
    expect(() =>
      ToolRegistry.merge(new ToolRegistry([greeter('a')]), new ToolRegistry([greeter('A')])),
    ).toThrow(/named A/);
  });

  it('cannot be changed', () => {
    const registry = new ToolRegistry([greeter('a')]);
    expect(() => Object.assign(registry.tools, [greeter('b')])).toThrow(TypeError);
    expect(() => Object.assign(registry.functionDefinitions()[0].parameters.properties, { x: {} })).toThrow(
      TypeError,
    );
  });
});
