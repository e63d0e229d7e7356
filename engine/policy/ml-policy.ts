import * as z from 'zod';
import { phrases } from './fields';

const propertyName = (name: string) => z.string().trim().min(1).max(200).default(name);
const reference = z.string().trim().min(1).max(2000);

const declaredLabel = z.strictObject({ model: reference, column: reference });
const declaredPair = z.strictObject({ offline: reference, online: reference });

export const mlPolicy = z
  .strictObject({
    labelProperty: propertyName('label_column').meta({
      title: "Property that names a model's label",
      description: 'A custom property of the model. Its value is a schemaField URN, or dataset.column.',
    }),
    labelTerms: phrases(['label']).meta({
      title: 'Tags and terms that mark a label',
      description: 'The whole name must match, so Shipping Label is not one.',
    }),
    sideProperty: propertyName('serving').meta({
      title: "Property that gives a feature's side",
      description: 'A custom property of the feature. Its value is one of the words below.',
    }),
    offlineWords: phrases(['offline']).meta({
      title: 'Words for the training side',
      description: "In that property, in a feature's tag, or in the name of its feature table.",
    }),
    onlineWords: phrases(['online']).meta({
      title: 'Words for the serving side',
      description: 'They are looked for in the same places.',
    }),
    restrictedLabels: phrases([]).meta({
      title: 'More restricted labels',
      description: 'Beside PII and PHI. A deployed model must carry each one that reaches it, such as PCI.',
    }),
    neutralTerms: phrases(['certified', 'deprecated', 'draft', 'confidential', 'internal', 'public']).meta({
      title: 'Terms that bear no meaning',
      description: 'Swapping one for another on a column is no semantic change.',
    }),
    /** The Models page edits these two. They outrank what the catalog says. */
    labels: z.array(declaredLabel).default([]),
    pairs: z.array(declaredPair).default([]),
  })
  .prefault({})
  .meta({ title: 'Machine learning' });

export type MlPolicy = z.output<typeof mlPolicy>;
