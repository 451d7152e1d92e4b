// Markdown tables, printed a row at a time as the figures come in.

export const figure = (value) =>
  typeof value !== 'number' ? (value ?? '') : String(Number(value.toFixed(Math.abs(value) < 10 ? 2 : 0)));

export const row = (...cells) => console.log(`| ${cells.map(figure).join(' | ')} |`);

export function heading(title, ...columns) {
  console.log(`\n## ${title}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
