import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pythonEnvironment } from '@/scripts/python-environment';

// Workbooks are written and read back by another library than the product's. A date is `{ date: ISO }`.

const WRITE = `
import datetime, json, sys, openpyxl
book = openpyxl.Workbook()
book.remove(book.active)
for name, rows in json.load(sys.stdin).items():
    sheet = book.create_sheet(name)
    for row in rows:
        sheet.append([datetime.datetime.fromisoformat(c["date"]) if isinstance(c, dict) else c for c in row])
    for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
        cell.data_type = "s"
book.save(sys.argv[1])`;

const READ = `
import json, sys, openpyxl
def plain(cell):
    if cell.data_type == "f": return {"formula": cell.value}
    return {"date": cell.value.isoformat()} if cell.is_date else cell.value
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
