import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readImport } from './import-file.ts';

const limits = { maxBytes: 10_000, maxLines: 10 };
const read = (file: string | Buffer, format = 'csv') =>
  [...readImport(Buffer.from(file), format, limits)].filter(Boolean);
const header = 'ref,label,url,auth_token';
const fields = { ref: '00123', label: 'Café', url: 'u', auth_token: 't' };

describe('a CSV file', () => {
  it.each([
    ['clean', `${header}\n00123,Café,u,t`, 2],
    ['with semicolons, a BOM and CRLF', '\uFEFFref;label;url;auth_token\r\n00123;Café;u;t\r\n\r\n', 2],
    ['with tabs and lone CRs', 'ref\tlabel\turl\tauth_token\r00123\tCafé\tu\tt\r', 2],
    [
      'with its own spelling and order of columns',
      ' Auth Token ,URL,Notes,LABEL,"Ref"\nt, u ,x,Café,"00123"',
      2,
    ],
    ['with a title and empty rows', `sep=,\n"Our shops, 2027",,,\n\n${header}\n,,,\n00123,Café,u,t,,`, 6],
    ['with its header repeated', `${header}\n${header}\n00123,Café,u,t`, 3],
    ['with a cell of several lines', `${header},notes\n00123,Café,u,t,"one\n""two"""`, 2],
  ])('%s gives the same merchant', (_name, file, line) => {
    expect(read(file)).toEqual([{ line, fields }]);
  });

  it('loses only the line with an open quote or a cell too many', () => {
    expect(read(`${header}\na,"b,u,t\nc,"d",u,t\ne,"f,u,t\ng,h,i,u,t\n00123,Café,u,t`)).toMatchObject([
      { line: 2, fault: expect.stringContaining('quote') },
      { line: 3, fields: { ref: 'c' } },
      { line: 4, fault: expect.stringContaining('quote') },
      { line: 5, fault: expect.stringContaining('more cells') },
      { line: 6, fields },
    ]);
  });

  it.each([
    [Buffer.from(`\uFEFF${header}`, 'utf16le'), /not UTF-8/],
    ['ref,label,url,token', /missing: auth_token\)/],
    [`${header},Ref`, /column ref twice/],
    [header + '\na,b,c,d'.repeat(11), /at most 10 lines/],
    ['x'.repeat(10_001), /at most 10000 bytes/],
  ])('is refused whole, with the cause (%#)', (file, cause) => {
    expect(() => read(file)).toThrow(cause);
  });

  it('gives back any quoted cell', () => {
    const cell = fc
      .string({ unit: fc.constantFrom('a', '"', ',', ';', ' ', '\n'), maxLength: 8 })
      .map((text) => `<${text}>`);
    const property = fc.property(cell, (label) => {
      expect(read(`${header}\n00123,"${label.replaceAll('"', '""')}",u,t`)).toEqual([
        { line: 2, fields: { ...fields, label } },
      ]);
    });
    fc.assert(property, { seed: 1 });
  });
});

it('counts blank lines of JSON Lines, and quotes no bad one', () => {
  expect(read(`\uFEFF${JSON.stringify(fields)}\r\n\r\n{"auth_token": secret}\n[]\n`, 'json_lines')).toEqual([
    { line: 1, fields },
    { line: 3, fault: 'The line is not valid JSON.' },
    { line: 4, fault: expect.stringMatching(/not a JSON object.*array/) },
  ]);
});
