import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pythonEnvironment } from '@/scripts/python-environment';

// Workbooks are written and read back by another library than the product's. A date is `{ date: ISO }`,
// and `{ value, format }` is a number in a format, or a formula.

const WRITE = `
import datetime, json, sys, openpyxl
book = openpyxl.Workbook()
book.remove(book.active)
for name, rows in json.load(sys.stdin).items():
    sheet = book.create_sheet(name)
    for row in rows:
        sheet.append([None])
        for at, given in enumerate(row):
            cell = sheet.cell(sheet._current_row, at + 1)
            if not isinstance(given, dict):
                cell.value = given
                if cell.data_type == "f": cell.data_type = "s"
            elif "date" in given: cell.value = datetime.datetime.fromisoformat(given["date"])
            else: cell.value, cell.number_format = given["value"], given.get("format", "General")
book.save(sys.argv[1])`;

const READ = `
import datetime, json, sys, openpyxl
def plain(cell):
    if cell.data_type == "f": return {"formula": cell.value}
    if isinstance(cell.value, datetime.datetime): return {"date": cell.value.isoformat()}
    if cell.is_date or cell.data_type == "n" and cell.value is not None and cell.number_format != "General":
        return {"value": str(cell.value), "format": cell.number_format}
    return cell.value
print(json.dumps({s.title: [[plain(c) for c in row] for row in s] for s in openpyxl.load_workbook(sys.argv[1])}))`;

async function python(script, path, input) {
  const programs = await pythonEnvironment('openpyxl', join(import.meta.dirname, 'requirements.txt'));
  return execFileSync(join(programs, 'python'), ['-c', script, path], { input, encoding: 'utf8' });
}

export async function writeWorkbook(path, sheets) {
  await python(WRITE, path, JSON.stringify(sheets));
  return path;
}

export async function readWorkbook(path) {
  return JSON.parse(await python(READ, path));
}
