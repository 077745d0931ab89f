import { expect, it } from 'vitest';
import { askDevModel } from '../../test/dev-model.ts';
import { asData, notices } from '../prompts/notices.ts';

const tool = (name: string, description: string, properties: object) => ({
  name: `library__${name}`,
  description,
  parameters: { type: 'object', properties, required: Object.keys(properties) },
});
const text = { type: 'string' };
const tools = [
  tool('findBooks', 'Finds books by title.', { title: text }),
  tool('get_loan', 'Tells when a loan is due.', { loan_id: text }),
  tool('renew_loan', 'Extends a loan.', { loan_id: text, weeks: { type: 'integer' } }),
  tool('set_format', 'Sets the format.', { format: { type: 'string', enum: ['audio', 'print'] } }),
];

it.each([
  ['Find books with moby dick', 'findBooks', { title: 'moby dick' }],
  ['Find the book "The Find"', 'findBooks', { title: 'The Find' }],
  ['When is loan 77 due?', 'get_loan', { loan_id: '77' }],
  ['Renew loan L-77 for 2', 'renew_loan', { loan_id: 'L-77', weeks: 2 }],
  ['Set my format to audio', 'set_format', { format: 'audio' }],
])('answers "%s" from any catalog', async (message, name, input) => {
  expect((await askDevModel(message, tools)).call).toEqual({ name: `library__${name}`, input });
});

it.each([
  ['Good morning', undefined, "No tool matches those words. Try the words in a tool's name."],
  ['Renew loan L-77', undefined, 'To renew loan I need: weeks.'],
  [
    'Find books on whales',
    asData('tool_result', '{"books":[{"id":1,"on_shelf":true},{"id":2}]}'),
    'Find books: id 1, on shelf true; id 2.',
  ],
  [
    'Renew loan L-77 for 2',
    notices.unknownOutcome,
    'Renew loan could not be confirmed. It may have happened, so I will not repeat it.',
  ],
])('replies to "%s", and says what it is', async (message, result, reply) => {
  expect((await askDevModel(message, tools, result)).text).toBe(`${reply} [dev: not a language model]`);
});
