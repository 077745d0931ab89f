// Reads an import, in JSON Lines or as a spreadsheet saves CSV, into one entry for each merchant's line.
import type { ImportFormat } from '@toolyard/contracts';
import { isJsonObject, parseJson } from '@toolyard/json';
import { ServiceError } from '@toolyard/service-error';
import { CsvError, parse } from 'csv-parse/sync';

/** A fault never quotes its line, which holds a token. */
export type ImportEntry = { line: number } & ({ fields: Record<string, unknown> } | { fault: string });

const requiredColumns = ['ref', 'label', 'url', 'auth_token'];
const columns = [...requiredColumns, 'enable_tools'];
const delimiters = [',', ';', '\t', '|'];
const maxLinesAboveHeader = 50;
const maxLinesInRecord = 50;
const maxLineLength = 64 * 1024;
const tooLong = `The line is longer than ${maxLineLength} characters.`;
export const notUtf8 = 'is not UTF-8: save the file again, as "CSV UTF-8" in a spreadsheet';

const refusal = (detail: string) => new ServiceError(422, 'invalid_import', detail);
const lettersOf = (heading: string) => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const columnOf = (heading: string) => columns.find((column) => lettersOf(column) === lettersOf(heading));

/** Bytes that are not UTF-8 become U+FFFD, which fails a line only if it is in a field that is used. */
function decode(content: Uint8Array) {
  const text = new TextDecoder().decode(content);
  if (text.startsWith('\uFFFD\uFFFD')) throw refusal(`The file ${notUtf8}.`);
  return text;
}

function readJsonLine(text: string) {
  if (text.length > maxLineLength) return { fault: tooLong };
  if (/^\s*\[/.test(text))
    return {
      fault:
        "The line is not a JSON object. Put each of an array's objects on a line, as `jq -c '.[]'` does.",
    };
  try {
    const fields = parseJson(text);
    return isJsonObject(fields) ? { fields } : { fault: 'The line is not a JSON object.' };
  } catch {
    return { fault: 'The line is not valid JSON.' };
  }
}

function* jsonEntries(lines: string[]): Iterable<ImportEntry> {
  for (const [index, text] of lines.entries()) {
    if (text.trim()) yield { line: index + 1, ...readJsonLine(text) };
  }
}

function readCells(text: string, delimiter: string): string[] | undefined {
  try {
    const [cells = []] = parse(text, { delimiter, trim: true });
    return cells.map((cell) => cell.trim());
  } catch (error) {
    if (error instanceof CsvError) return undefined;
    throw error;
  }
}

function findHeader(lines: string[]) {
  let nearest = requiredColumns;
  for (const [index, text] of lines.slice(0, maxLinesAboveHeader).entries()) {
    for (const delimiter of delimiters) {
      const cells = readCells(text.slice(0, maxLineLength), delimiter);
      const names = cells?.map(columnOf) ?? [];
      const missing = requiredColumns.filter((column) => !names.includes(column));
      if (missing.length < nearest.length) nearest = missing;
      if (missing.length > 0) continue;
      const repeated = names.find((name, position) => name && names.indexOf(name) < position);
      if (repeated) throw refusal(`The header on line ${index + 1} has the column ${repeated} twice.`);
      return { index, delimiter, names };
    }
  }
  throw refusal(
    `No header in the first ${maxLinesAboveHeader} lines has the columns ${requiredColumns.join(', ')} (missing: ${nearest.join(', ')}).`,
  );
}

/** Records are parsed one by one, so that a quote left open costs its own line and not the rest of the file. */
function readRecord(lines: string[], start: number, delimiter: string) {
  const countQuotes = (text: string) => text.split('"').length - 1;
  let quotes = 0;
  let length = 0;
  for (let end = start; end < Math.min(start + maxLinesInRecord, lines.length); end++) {
    length += lines[end]!.length;
    if (length > maxLineLength) break;
    quotes += countQuotes(lines[end]!);
    if (quotes % 2 === 1) continue;
    const cells = readCells(lines.slice(start, end + 1).join('\n'), delimiter);
    return cells && { cells, end };
  }
  return undefined;
}

function* csvEntries(lines: string[]): Iterable<ImportEntry | undefined> {
  const { index: headerIndex, delimiter, names } = findHeader(lines);
  for (let index = headerIndex + 1; index < lines.length; index++) {
    const line = index + 1;
    const record = readRecord(lines, index, delimiter);
    if (!record) {
      yield {
        line,
        fault: lines[index]!.length > maxLineLength ? tooLong : 'The line has a misplaced or unclosed quote.',
      };
      continue;
    }
    const { cells, end } = record;
    index = end;
    const repeatsHeader = names.every((name, position) => !name || columnOf(cells[position] ?? '') === name);
    if (repeatsHeader || !cells.some(Boolean)) yield undefined;
    else if (cells.slice(names.length).some(Boolean))
      yield { line, fault: `The line has more cells than the header's ${names.length}.` };
    else
      yield {
        line,
        fields: Object.fromEntries(
          names.flatMap((name, at) => (name && cells[at] ? [[name, cells[at]]] : [])),
        ),
      };
  }
}

/** Lazy, so that its reader can pause. An empty row yields `undefined`. Fails with `invalid_import` or `too_large`. */
export function readImport(
  content: Uint8Array,
  format: Exclude<ImportFormat, 'unspecified'>,
  { maxBytes, maxLines }: { maxBytes: number; maxLines: number },
): Iterable<ImportEntry | undefined> {
  const tooLarge = (limit: string) =>
    new ServiceError(413, 'too_large', `An import may have at most ${limit}.`);
  if (content.length > maxBytes) throw tooLarge(`${maxBytes} bytes`);
  // Blank lines and a header do not count, but there is a bound on them too.
  const maxRawLines = 2 * maxLines + maxLinesAboveHeader;
  const lines = decode(content)
    .trimEnd()
    .split(/\r\n?|\n/, maxRawLines + 1);
  const filled = lines.filter((text) => /[^\s,;|"]/.test(text)).length - (format === 'csv' ? 1 : 0);
  if (lines.length > maxRawLines || filled > maxLines) throw tooLarge(`${maxLines} lines`);
  return format === 'csv' ? csvEntries(lines) : jsonEntries(lines);
}
