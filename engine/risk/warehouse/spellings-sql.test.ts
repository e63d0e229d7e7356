import { expect, test } from 'vitest';
import { escapeControls } from '@/engine/base/untrusted-text';
import { personSql, secretSql } from './spellings-sql';

test.each(['postgresql', 'snowflake', 'mysql'])(
  'in %s the SQL is printed as it is, so it can be run by hand',
  (grammar) => {
    const sql = [personSql, secretSql].map((write) => write({ name: 'c', isText: true }, grammar)).join();
    expect(sql.match(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu)).toBeNull();
    expect(escapeControls(sql)).toBe(sql);
  },
);
