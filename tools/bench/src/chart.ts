import type { Measurement } from './measure.ts';
import { figure } from './report.ts';

const [labelWidth, barWidth, rowHeight, top] = [230, 420, 30, 44];

/** A bar for each measurement, dearest first, readable on a light page and a dark one. */
export function drawCosts(measurements: Measurement[]): string {
  const costs = measurements.map(({ name, cpuMicros }) => ({ name, cost: cpuMicros.median }));
  const rows = costs
    .toSorted((a, b) => b.cost - a.cost)
    .map(({ name, cost }, index, [dearest]) => {
      const y = top + index * rowHeight;
      const width = Math.round((cost / dearest!.cost) * barWidth);
      const colour = name.startsWith('Toolyard') ? '#2f81f7' : '#8b949e';
      return `<text x="${labelWidth - 10}" y="${y + 15}" text-anchor="end">${name}</text>
<rect x="${labelWidth}" y="${y}" width="${width}" height="20" rx="3" fill="${colour}"/>
<text x="${labelWidth + width + 8}" y="${y + 15}">${figure(cost)}</text>`;
    });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${labelWidth + barWidth + 70}" height="${top + rows.length * rowHeight}" font-family="system-ui, sans-serif" font-size="14" fill="#768390">
<text x="${labelWidth}" y="24" font-weight="600">CPU per call in µs, database included</text>
${rows.join('\n')}
</svg>
`;
}
