/** JSON with each member of a top-level list on a line of its own, which suits both `jq` and `grep`. */
export function* jsonReport(report: object): Iterable<string> {
  let separator = '{\n';
  for (const [key, value] of Object.entries(report)) {
    yield `${separator}  ${JSON.stringify(key)}: `;
    separator = ',\n';
    if (!Array.isArray(value) || value.length === 0) {
      yield JSON.stringify(value ?? null);
      continue;
    }
    for (const [index, member] of value.entries())
      yield `${index === 0 ? '[' : ','}\n    ${JSON.stringify(member)}`;
    yield '\n  ]';
  }
  yield '\n}\n';
}
