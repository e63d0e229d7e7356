import { DOLLAR_STRING, defineDialect } from './generic';
import { SPARK } from './spark';

export const DATABRICKS = defineDialect(
  {
    grammar: 'databricks',
    platforms: ['databricks'],
    text: { otherStrings: [DOLLAR_STRING], misreadForms: ['streams'] },
    writing: { starExclude: 'except', exactText: (text) => `${text} COLLATE UTF8_BINARY` },
  },
  SPARK,
);
