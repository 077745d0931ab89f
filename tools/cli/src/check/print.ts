import { isJsonObject, stringifyJson, type Json, type JsonObject } from '@toolyard/json';
import { counted, paint, printable } from '../terminal.ts';
import type { Finding, Report, ToolReport } from './report.ts';

type Style = Parameters<typeof paint>[0];

export function formatJson(report: Report): string {
  return printable(stringifyJson(report));
}

const marks: Record<Finding['status'], [string, Style]> = {
  passed: ['✓', 'green'],
  warning: ['!', 'yellow'],
  fault: ['✗', 'red'],
  not_run: ['-', 'dim'],
};

const titles: Record<Finding['check'], string> = {
  connection: 'Connection',
  address: 'Address',
  missing_token: 'Missing token',
  wrong_token: 'Wrong token',
  second_token: 'Second token',
  session_isolation: 'Sessions',
};

/** All text passes through `line` or `paragraph`, so no server's words reach the terminal raw. */
class Page {
  readonly lines: string[] = [];

  constructor(private readonly width: number) {}

  line(text: string, style: Style): void {
    this.lines.push('', paint(style, text));
  }

  /** Wraps `text` to the right of `lead`. */
  paragraph(lead: string, style: Style, text: string): void {
    const indent = printable(lead).length;
    const room = Math.max(30, this.width - indent);
    const rows = printable(text).match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S+`, 'gu')) ?? [''];
    const margin = (row: number): string => (row ? ' '.repeat(indent) : paint(style, lead));
    this.lines.push(...rows.map((words, row) => `${margin(row)}${words}`.trimEnd()));
  }

  remark(status: Finding['status'], indent: number, title: string, text: string): void {
    const [mark, style] = marks[status];
    this.paragraph(`${' '.repeat(indent)}${mark} ${title}`, style, text);
  }
}

function typeOf(schema: Json | undefined): string {
  if (!isJsonObject(schema)) return 'any';
  const { type, items, $ref, anyOf, oneOf, enum: members } = schema;
  const choices = anyOf ?? oneOf;
  if (Array.isArray(members)) return members.map((member) => stringifyJson(member)).join(' | ');
  if (Array.isArray(choices)) return choices.map(typeOf).join(' | ');
  if (typeof $ref === 'string') return $ref.slice($ref.lastIndexOf('/') + 1);
  if (type === 'array') return `list of ${typeOf(items)}`;
  return (
    [type]
      .flat()
      .filter((name) => typeof name === 'string')
      .join(' | ') || 'any'
  );
}

function printArguments(page: Page, schema: Json): void {
  const { properties, required }: JsonObject = isJsonObject(schema) ? schema : {};
  const members = Object.entries(isJsonObject(properties) ? properties : {});
  const column = Math.min(
    24,
    members.reduce((widest, [name]) => Math.max(widest, name.length), 0),
  );
  for (const [name, member] of members) {
    const need = Array.isArray(required) && required.includes(name) ? ', required' : '';
    const about =
      isJsonObject(member) && typeof member.description === 'string' ? `. ${member.description}` : '';
    page.paragraph(`      ${name.padEnd(column)}  `, 'cyan', `${typeOf(member)}${need}${about}`);
  }
}

function printTool(page: Page, tool: ToolReport): void {
  page.line(`  ${tool.qualified_name}  (retry: ${tool.retry}, approval: ${tool.approval})`, 'bold');
  page.paragraph('    ', 'reset', tool.description);
  printArguments(page, tool.input_schema);
  for (const remark of [...tool.notes, ...tool.advice]) page.remark('warning', 4, '', remark);
}

export function formatText(report: Report, width: number): string {
  const { url, checks, tools, skipped, faults, warnings } = report;
  const page = new Page(width);
  page.line(url, 'bold');
  for (const { check, status, detail, code } of checks) {
    page.remark(status, 2, titles[check].padEnd(15), code ? `${detail} (${code})` : detail);
  }
  if (tools.length > 0)
    page.line(
      `${counted(tools.length, 'tool')}, as a model will see ${tools.length === 1 ? 'it' : 'them'}`,
      'underline',
    );
  for (const tool of tools) printTool(page, tool);
  if (skipped.length > 0) page.line(`${counted(skipped.length, 'tool')} skipped`, 'underline');
  for (const { name, reason, detail } of skipped) {
    page.line(`  ${name || '(no name)'}`, 'bold');
    page.remark('fault', 4, '', `${detail} (${reason})`);
  }
  const [mark, style] = marks[report.ok ? 'passed' : 'fault'];
  page.line(
    `${mark} ${counted(faults, 'fault')}, ${counted(warnings, 'warning')}. No tool was called.`,
    style,
  );
  return page.lines.slice(1).join('\n');
}
