import { hash } from 'node:crypto';
import { expect, it } from 'vitest';
import { chatPrompt } from './chat.ts';
import { taskPrompt } from './task.ts';

// Add a line for each new version, and change none: stored turns name these.
const released: Record<string, string> = {
  'chat-1': '8894383498469f88',
  'task-1': '3db0d6a9d2d10b0d',
};

it.each([chatPrompt, taskPrompt])(
  'the text of $version changes only with its version',
  ({ version, text }) => {
    expect(hash('sha256', text).slice(0, 16)).toBe(released[version]);
  },
);
